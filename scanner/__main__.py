"""The `townscan` command."""

from scanner.threads import use_one_thread


def main() -> None:
    use_one_thread()
    from scanner.cli.app import run

    run()


if __name__ == "__main__":
    main()

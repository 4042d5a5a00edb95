"""`python -m calibration`: train the models, compose labelled photos, and measure accuracy and speed."""

import math
import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from scanner.package import MODELS
from scanner.threads import use_one_thread

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
Data = Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder: see docs/training.md.")]
ROOT = Path(__file__).parent.parent


@app.command()
def train(
    data: Data,
    only: Annotated[list[str] | None, Option(help="Train just this model.")] = None,
    work: Annotated[Path, Option(help="For examples and checkpoints; a second run carries on from them.")] = Path(
        "work"
    ),
    models: Annotated[Path, Option(help="Where the trained models go.")] = MODELS,
    share: Annotated[float, Option(min=0.0001, max=1, help="Of the usual examples and steps, for a trial.")] = 1,
    minutes: Annotated[
        float | None, Option(min=0.01, help="Take fewer steps, so that training ends after this long.")
    ] = None,
    start: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="Go on from the models in this folder.")
    ] = None,
) -> None:
    """Draw the examples, train the models, and export them."""
    # Much quicker where the CPU has it; set before PyTorch loads.
    os.environ.setdefault("DNNL_DEFAULT_FPMATH_MODE", "BF16")
    from calibration.training.rounds import train_models
    from calibration.training.tasks import TASKS

    if strange := set(only or ()) - set(TASKS):
        raise typer.BadParameter(f"{min(strange)} is none of {', '.join(TASKS)}.")
    train_models(list(dict.fromkeys(only or TASKS)), data, work, models, start, share, 60 * (minutes or math.inf))


@app.command()
def compose(
    folder: Path,
    data: Annotated[Path | None, Option(help="Default: the generator's own strokes, and open fonts.")] = None,
    count: int = 5000,
    seed: int = 1,
    boards: Annotated[bool, Option("--boards", help="Squaretown boards instead of maps.")] = False,
) -> None:
    """Compose held-out photos, with their answers."""
    from calibration.generator.board_photos import compose_board
    from calibration.generator.sheets import compose_sheet
    from calibration.sets import compose_set

    print(compose_set(compose_board if boards else compose_sheet, data, folder, count, seed))


@app.command()
def evaluate(answers: list[Path]) -> None:
    """Score the photos that some answers files describe, and report the accuracy over them all."""
    from calibration import evaluation

    parts = [evaluation.evaluate(path) for path in answers]
    whole = evaluation.Evaluation(
        [m for part in parts for m in part.marked], [r for part in parts for r in part.results]
    )
    print(*evaluation.report(whole), sep="\n")


@app.command()
def calibrate(
    answers: list[Path],
    only: Annotated[list[str] | None, Option(help="Fit just this part: links, words or certainty.")] = None,
) -> None:
    """Fit the models' certainty on held-out sheets, and save it beside them."""
    from calibration.fitting import PARTS, calibrate

    if strange := set(only or ()) - set(PARTS):
        raise typer.BadParameter(f"{min(strange)} is none of {', '.join(PARTS)}.")
    print(*calibrate(answers, only or PARTS), sep="\n")


@app.command()
def evaluate_boards(answers: Path) -> None:
    """Scan the Squaretown boards that an answers file describes, and report the accuracy."""
    from calibration import board_evaluation

    print(*board_evaluation.report(answers), sep="\n")


@app.command()
def samples(folder: Annotated[Path, Argument()] = ROOT / "samples") -> None:
    """Compose the sample photos and their answers."""
    from calibration.samples import compose_samples

    compose_samples(folder)


@app.command()
def pictures(folder: Annotated[Path, Argument()] = ROOT / "docs/pictures") -> None:
    """Draw the manual's pictures from the samples."""
    from calibration.pictures import draw_pictures

    draw_pictures(ROOT / "samples", folder)


@app.command()
def benchmark(
    data: Annotated[Path | None, Option(help="Default: the generator's own strokes, and open fonts.")] = None,
    scaling: Annotated[bool, Option("--scaling", help="Time batches of 1,000 and 10,000 sheets instead.")] = False,
) -> None:
    """Time every feature through each interface, on freshly composed inputs."""
    from calibration.benchmark import run

    run(data, scaling)


if __name__ == "__main__":
    use_one_thread()
    app()

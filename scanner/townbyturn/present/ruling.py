"""A dispute's ruling in words."""

from scanner.townbyturn.dispute import Dispute
from scanner.wording import listed, sentence

_STATES = {"road": "a road", "cancelled": "cancelled", "none": "no road", "hidden": "hidden"}


def headline(dispute: Dispute) -> str:
    one, other = dispute.cells
    certainty = "sure" if dispute.sure else f"unsure, {min(dispute.confidence, 0.99):.0%} likely"
    if dispute.link == "hidden":
        return f"{one}-{other}: hidden (unsure)"
    if dispute.link:
        return f"{one}-{other}: {_STATES[dispute.link]} ({certainty})"
    return f"{one} and {other}: {'joined' if dispute.connected else 'not joined'} ({certainty})"


def _connection(dispute: Dispute) -> list[str]:
    if dispute.route:
        lead = "They are joined another way" if dispute.link else "The route"
        return [f"{lead}: {'-'.join(map(str, dispute.route))}."] if len(dispute.route) > 2 else []
    reaches = [
        f"{cell} reaches only {listed(other for other in network if other != cell)}"
        if network[1:]
        else f"{cell} has no road"
        for cell, network in zip(dispute.cells, dispute.networks, strict=True)
    ]
    return [f"{'; '.join(reaches)}.", f"{listed(dispute.missing)} would join them."]


def ruling(dispute: Dispute) -> list[str]:
    lines = [headline(dispute), sentence(dispute.reason), *_connection(dispute)]
    if (scores := dispute.scores) and dispute.result.card:
        what, card = "this road" if dispute.link else listed(dispute.missing), dispute.result.card.name
        lines.append(
            f"It does not matter: on the card ({card}) the map scores {scores['with']} with or without {what}."
            if scores["with"] == scores["without"]
            else (
                f"It matters: on the card ({card}) the map scores {scores['with']} with {what} and "
                f"{scores['without']} without."
            )
        )
    return lines + [f"Doubt: {doubt}." for doubt in dispute.doubts]

"""Light, things in the way, and the faults of a phone camera."""

import cv2
import numpy as np

from calibration.generator.ink import Shape, noise
from calibration.generator.strokes import Rng, chance, log_uniform, pick, rotation
from scanner.arrays import Floats, Pixels, Points

_COARSE = 4  # light varies slowly, so it is worked out at a quarter of the size


def lighting(rng: Rng, shape: Shape, scale: float, tags: set[str]) -> Floats:
    """H×W, up to about 1: uneven light, with the shadow of a hand or a phone."""
    small = (shape[0] // _COARSE, shape[1] // _COARSE)
    light = 1 + noise(rng, small, max(small) / rng.uniform(1, 3)) * np.float32(rng.uniform(0.01, 0.13))
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 2))):
        shadow, cell = np.zeros(small, np.float32), scale / _COARSE
        centre, turn = rng.uniform(0.15, 0.85, 2) * small[::-1], rotation(rng.uniform(0, 7))
        blob = (
            np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * rng.uniform(0.3, 1.5, 2) + rng.normal(0, 0.2, (4, 2))
        ) @ turn
        arm = np.array([[0, -1], [40, -1.5], [40, 1.5], [0, 1]]) * (1, log_uniform(rng, 0.08, 0.8)) @ turn
        for outline in (blob, arm)[chance(rng, 0.2) :]:
            cv2.fillPoly(shadow, [(centre + outline * cell).astype(np.int32)], 1.0)
        softness = 2 * int(cell * log_uniform(rng, 0.015, 0.25)) + 3
        light *= 1 - cv2.blur(cv2.blur(shadow, (softness, softness)), (3, 3)) * np.float32(rng.uniform(0.15, 0.65))
        tags.add("shadow")
    return cv2.resize(light, shape[::-1])


def glare(rng: Rng, shape: Shape, scale: float) -> Floats:
    """H×W, 0.4 to 1: how much of the ink's contrast survives a shine."""
    return (1 - 0.4 * noise(rng, shape, 2.5 * scale)).clip(0.4, 1)


def obstacle(rng: Rng, tip: Points, inwards: Points) -> Points:
    """The outline, in cells, of a finger, pencil or card that reaches `tip` while pointing `inwards`."""
    half, length, round_end = pick(
        rng, [(rng.uniform(0.2, 0.35), 6, 1), (rng.uniform(0.07, 0.12), 4, 4), (rng.uniform(0.6, 0.9), 2.3, 0)]
    )
    angles = np.linspace(-np.pi / 2, np.pi / 2, 9)
    end = np.stack([(np.cos(angles) - 1) * half * round_end, np.sin(angles) * half], 1)
    return np.vstack([end, [[-length, half], [-length, -half]]]) @ rotation(np.arctan2(*inwards[::-1])) + tip


def cover(rng: Rng, scene: Floats, outline: Points) -> None:
    """Paint an object over the scene, with its own shadow. `outline` is in pixels."""
    mask: Floats = np.zeros(scene.shape[:2], np.float32)
    cv2.fillPoly(mask, [outline.astype(np.int32)], 1.0)
    reach = max(3, len(mask) // 60)
    soft, mask = cv2.blur(mask, (reach, reach))[..., None], cv2.blur(mask, (2, 2))[..., None]
    skin = np.float32(rng.uniform(0.2, 1.0)) * np.array([1.1, 0.95, 0.85] if scene.shape[2] == 3 else [1], np.float32)
    surface = skin * (0.6 + 0.4 * soft) * (1 + 0.05 * noise(rng, mask.shape[:2], reach)[..., None])
    scene[:] = scene * (1 - 0.4 * soft) * (1 - mask) + surface * mask


def expose(rng: Rng, scene: Floats, blur: float, tags: set[str]) -> Pixels:
    """Photograph an H×W×channels scene; `blur` is the lens's spread in pixels."""
    channels = scene.shape[2]
    picture = cv2.GaussianBlur(scene, (0, 0), blur).reshape(scene.shape)
    if chance(rng, 0.08):
        side = 2 * int(blur + rng.uniform(0.5, 1.7)) + 1
        streak = np.zeros((side, side), np.float32)
        end = np.rint(side // 2 * (1 + rotation(rng.uniform(0, 7))[0])).astype(int)
        cv2.line(streak, tuple(end), tuple(side - 1 - end), 1.0)
        picture = cv2.filter2D(picture, -1, streak / streak.sum()).reshape(scene.shape)
        tags.add("motion-blur")
    elif chance(rng, 0.25):  # phones sharpen
        picture = cv2.addWeighted(picture, 1.6, cv2.blur(picture, (5, 5)).reshape(scene.shape), -0.6, 0).reshape(
            scene.shape
        )
    level = rng.uniform(70, 130) if chance(rng, 0.15) else rng.uniform(130, 250)
    tags |= {"dim"} if level < 130 else set()
    cast = np.array([1, rng.uniform(0.93, 1), rng.uniform(0.8, 1.03)][:channels], np.float32)
    picture = (
        picture * (cast * np.float32(level))
        + (noise(rng, scene.shape[:2]) * np.float32(log_uniform(rng, 0.4, 3.5)))[..., None]
    )
    pixels = picture.clip(0, 255).astype(np.uint8)
    return pixels if channels == 3 else pixels[..., 0]


def recompress(pixels: Pixels, quality: int) -> Pixels:
    return np.asarray(
        cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_UNCHANGED)
    )

"""What is drawn, in the structs of the generated package `game`. It is the same for every graphics API."""

from math import cos, sin, tau

import numpy as np
from game import marble, mesh

WIDTH, HEIGHT = 960, 480
TEXTURE_SIZE = (1024, 256)
RINGS, SIDES = 240, 32


def rotation(pitch, yaw):
    """Matrices are given by rows, however the shader stores them."""
    about_x = [[1, 0, 0], [0, cos(pitch), -sin(pitch)], [0, sin(pitch), cos(pitch)]]
    about_y = [[cos(yaw), 0, sin(yaw)], [0, 1, 0], [-sin(yaw), 0, cos(yaw)]]
    return np.matmul(about_x, about_y)


# mesh.Frame and sky.Frame are one type, so one value serves both programs.
FRAME = mesh.Frame(
    view=rotation(0.01, 0), eye=(0, 0.7, 9), exposure=1.3, to_sun=(0.36, 0.075, -1), lens=(0.3 * WIDTH / HEIGHT, 0.3)
)
MARBLE = marble.Marble(size=TEXTURE_SIZE, swirl=0.38, vein_width=0.24)
OBJECTS = [
    mesh.Object(turn=rotation(0, 0.35), center=(-0.9, 1.4, -0.5), size=0.45, tint=(0.02, 0.42, 0.36)),
    mesh.Object(turn=rotation(0, -0.3), center=(2.5, 0.9, -5), size=0.27, tint=(0.9, 0.8, 0.75)),
    mesh.Object(turn=rotation(0, 0.7), center=(-5.8, 1.0, -5), size=0.3, tint=(0.55, 0.03, 0.06)),
]


def knot():
    """A tube around a trefoil knot, as one triangle strip."""
    ring, side, edge = np.indices((RINGS, SIDES + 1, 2)).reshape(3, -1, 1)
    u, v = (ring + edge) / RINGS, side / SIDES
    c2, s2, c3, s3 = np.cos(2 * tau * u), np.sin(2 * tau * u), np.cos(3 * tau * u), np.sin(3 * tau * u)
    radius = 2 + c3
    out = np.hstack([c3 * s2, c3 * c2, s3])
    across = np.hstack([2 * radius * s3 * s2 + 3 * c2, 2 * radius * s3 * c2 - 3 * s2, -2 * radius * c3])
    around = tau * (v % 1)  # so that the two sides of the seam meet exactly
    normal = np.cos(around) * out + np.sin(around) * across / np.hypot(2 * radius, 3)

    vertices = np.zeros(len(u), mesh.VertexInput.dtype)
    vertices["position"] = np.hstack([radius * s2, radius * c2, s3]) + 0.62 * normal
    vertices["normal"] = normal
    vertices["uv"] = np.hstack([4 * u, v])
    return vertices

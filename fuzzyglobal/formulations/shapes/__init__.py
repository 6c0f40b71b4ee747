"""The table of shapes: how each one's degrees are written in a model."""

from fuzzyglobal.formulations.shapes.axis import Axis
from fuzzyglobal.formulations.shapes.bell import Bells
from fuzzyglobal.formulations.shapes.gaussian import Gaussians
from fuzzyglobal.formulations.shapes.partition import FreePartition, Partition, SwitchedPartition
from fuzzyglobal.formulations.shapes.skewed import SkewedTriangles
from fuzzyglobal.formulations.shapes.trapezoid import Trapezoids
from fuzzyglobal.formulations.shapes.triangle import Triangles
from fuzzyglobal.formulations.shapes.unimodal import Unimodal

FORMULATIONS = ("compact", "switch", "degrees")

AXES: dict[str, dict[str, type[Axis]]] = {
    shape: dict(zip(FORMULATIONS, classes, strict=True))
    for shape, classes in {
        "partition": (Partition, SwitchedPartition, FreePartition),
        "triangle": (Triangles, Triangles, Unimodal),
        "skewed": (SkewedTriangles, SkewedTriangles, Unimodal),
        "trapezoid": (Trapezoids, Trapezoids, Unimodal),
        "gaussian": (Gaussians, Gaussians, Unimodal),
        "bell": (Bells, Bells, Unimodal),
    }.items()
}

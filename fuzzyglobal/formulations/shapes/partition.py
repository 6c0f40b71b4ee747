"""Partitions. No row holds a slope, so centers may meet and the output may step."""

from itertools import pairwise

from fuzzyglobal.formulations import shares
from fuzzyglobal.formulations.algebra import ONE, ZERO, Quantity, total
from fuzzyglobal.formulations.builder import Known
from fuzzyglobal.formulations.knots import Knot, passed_in_order, ramp
from fuzzyglobal.formulations.shapes.axis import Axis


class Partition(Axis):
    """Each segment between two centers has a ramp from 0 to 1; a degree is one less the next.

    The ramps fill in order, and the first center plus Σ ramp × spacing is the point itself.
    """

    tied = True

    def prepare(self) -> None:
        self.centers = [parameters[0] for parameters in self.sets]
        steps = self.design.min_spacing[self.number] == 0
        self.knots = [
            Knot(self.builder, "center", (self.number, k), center, steps, self.tied)
            for k, center in enumerate(self.centers)
        ]
        self.ramps: dict[float, list[Quantity]] = {}
        self.spacings = [self._spacing(k) for k in range(len(self.sets) - 1) if self.tied]

    def _spacing(self, k: int) -> Quantity:
        spacing = self.centers[k + 1] - self.centers[k]
        most = self.design.max_spacing and self.design.max_spacing[self.number]
        spacing = spacing.within(
            self.design.min_spacing[self.number], spacing.high if most is None else most
        )
        return self.builder.mark_structural(
            self.builder.named("spacing", (self.number, k), spacing)
        )

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        if len(self.sets) == 1:
            self.ramps[x] = []
            return [ONE]
        past = passed_in_order(self.knots, x, point)
        self.ramps[x] = ramps = [
            self._ramp(x, (self.number, k, point), started, ended)
            for k, (started, ended) in enumerate(pairwise(past))
        ]
        if self.tied and not all(each.is_constant for each in ramps):
            self._locate(x, (self.number, point), past)
        return [(this - after).within(0, 1) for this, after in pairwise([ONE, *ramps, ZERO])]

    def _ramp(
        self, x: float, index: tuple[int, int, int], started: Quantity, ended: Quantity
    ) -> Quantity:
        if x <= self.centers[index[1]].low:
            return ended
        return ramp(self.builder, "ramp", index, self._heights(x, index[1]), started, ended)

    def _heights(self, x: float, k: int) -> Known:
        """A ramp falls as either of its centers moves to the right."""
        left, right = self.centers[k : k + 2]
        start = _height(x, self.builder.start(left), self.builder.start(right))
        return Known(_height(x, left.high, right.high), _height(x, left.low, right.low), start)

    def _locate(self, x: float, index: tuple[int, int], past: list[Quantity]) -> None:
        covered = total(t * w for t, w in zip(self.ramps[x], self.spacings, strict=True))
        outside = x - self.centers[0] - covered
        before = max(self.centers[0].high - x, 0.0) * (1 - past[0])
        after = max(x - self.centers[-1].low, 0.0) * past[-1]
        if before.is_constant and after.is_constant and not (before.high or after.high):
            self.builder.equal("ramps_reach_point", index, outside)
        else:
            self.builder.at_least("ramps_stop_at_point", index, outside + before)
            self.builder.at_least("ramps_reach_point", index, after - outside)

    def order_points(self) -> None:
        super().order_points()
        for left, right in pairwise(sorted(self.ramps)):
            for before, after in zip(self.ramps[left], self.ramps[right], strict=True):
                self.builder.at_least("ramp_rises", None, after - before)

    def write_climb(self, x: float) -> shares.Climb:
        """Climb from the last center that is surely passed, by each ramp's share of its step."""
        self.degrees(x)
        steps = [shares.Step(share, k, k + 1) for k, share in enumerate(self.ramps[x])]
        start = next((k for k, step in enumerate(steps) if step.share.low < 1), len(steps))
        return shares.Climb(start, [step for step in steps[start:] if step.share.high > 0])


class FreePartition(Partition):
    """Ramps that rise in any way: the degrees sum to one, and only two neighbours overlap."""

    tied = False


class SwitchedPartition(Partition):
    """The thesis's (4.25) with a partition's ties, each row multiplied by the flank's width.

    A set's flanks end at its neighbours' centers, so their switches tell whether a point is
    inside the set. The degrees sum to one, so each falling flank follows from a rising one.
    """

    def write_degrees(self, x: float, point: int) -> list[Quantity]:
        indices = [(self.number, k, point) for k in range(len(self.sets))]
        sides = [self._sides(x, index) for index in indices]
        past = [ONE, *(falling for _, falling in sides), ZERO]
        for left, right in pairwise(past):
            self.builder.at_least("passed_in_order", None, left - right)
        degrees = [
            self._degree(x, index, *sides[k], (past[k] - past[k + 2]).within(0, 1))
            for k, index in enumerate(indices)
        ]
        self.builder.equal("degrees_sum_to_one", (self.number, point), total(degrees) - 1)
        return degrees

    def write_climb(self, x: float) -> shares.Climb:
        return shares.from_largest(self.degrees(x))

    def _sides(self, x: float, index: tuple[int, int, int]) -> tuple[Quantity, Quantity]:
        builder, beyond = self.builder, x - self.centers[index[1]]
        if decided := self.knots[index[1]].decided(x):
            return 1 - decided, decided
        is_past = builder.start(beyond) >= 0
        rising = builder.binary("rising", index, not is_past)
        falling = builder.binary("falling", index, is_past)
        builder.equal("rising_or_falling", index, rising + falling - 1)
        builder.at_least("rising_only_if", index, -rising * beyond)
        builder.at_least("falling_only_if", index, falling * beyond)
        return rising, falling

    def _degree(
        self,
        x: float,
        index: tuple[int, int, int],
        rising: Quantity,
        falling: Quantity,
        inside: Quantity,
    ) -> Quantity:
        builder, k = self.builder, index[1]
        if inside.high == 0:
            return ZERO
        if not inside.is_simple:
            switch = builder.binary("inside", index, builder.start(inside) > 0)
            builder.equal("inside_is", index, switch - inside)
            inside = switch
        up = self._heights(x, k - 1).start if k > 0 else 1.0
        down = self._heights(x, k).start if k < len(self.spacings) else 0.0
        degree = builder.variable("degree", index, 0, 1, up - down)
        builder.at_least("zero_outside", index, inside - degree)
        if k > 0:
            if x <= self.centers[k - 1].low:
                builder.at_least("zero_at_foot", index, falling - degree)
            height = builder.named("height", index, rising * degree)
            on_flank = builder.named("on_flank", index, rising * inside)
            run = on_flank * (x - self.centers[k - 1])
            builder.equal("degree_is", index, height * self.spacings[k - 1] - run)
        return degree


def _height(x: float, start: float, end: float) -> float:
    return 1.0 if x >= end else 0.0 if x <= start else (x - start) / (end - start)

"""The open nodes, within a memory budget."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count

from fuzzyglobal.search.contract import Node

NODE_OVERHEAD = 400  # bytes of Python objects around each node's state


def _size(node: Node) -> int:
    return NODE_OVERHEAD + node.state.nbytes + getattr(node.hint, "nbytes", 0)


class Frontier:
    """Gives the node of least bound, the newest among equals.

    From four fifths of the budget on, new nodes go on a stack that is emptied first. The search is
    then depth first, which needs room for one path alone. No node is ever dropped to save memory.
    """

    def __init__(self, megabytes: float = math.inf) -> None:
        self._room = 0.8e6 * megabytes
        self._heap: list[tuple[float, int, int, Node]] = []
        self._stack: list[tuple[float, int, Node]] = []  # each with the least bound up to it
        self._age = count(0, -1)
        self.bytes = 0

    def __len__(self) -> int:
        return len(self._heap) + len(self._stack)

    def __iter__(self) -> Iterator[Node]:
        return (entry[-1] for entries in (self._heap, self._stack) for entry in entries)

    @property
    def crowded(self) -> bool:
        return self.bytes >= self._room

    @property
    def bound(self) -> float:
        return min(self._heap[0][0] if self._heap else math.inf, self._stack_bound)

    @property
    def _stack_bound(self) -> float:
        return self._stack[-1][0] if self._stack else math.inf

    def add(self, nodes: Sequence[Node]) -> None:
        if self.crowded:
            for node in sorted(nodes, key=lambda node: -node.bound):
                self._stack.append((min(node.bound, self._stack_bound), _size(node), node))
                self.bytes += _size(node)
            return
        for node in nodes:
            if self.bytes > self._room / 2:
                node.hint = None
            size = _size(node)
            heapq.heappush(self._heap, (node.bound, next(self._age), size, node))
            self.bytes += size

    def pop(self) -> Node:
        size, node = self._stack.pop()[1:] if self._stack else heapq.heappop(self._heap)[2:]
        self.bytes -= size
        return node

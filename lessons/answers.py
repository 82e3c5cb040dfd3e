"""An answer to every exercise in the lessons. It is for the instructor."""

from collections.abc import Iterator

from hanoi import State, solve

# 1. The leap of faith

two_disks = "A to B\nA to C\nB to C"


def move_tower(n: int, source: str, target: str, spare: str) -> None:
    if n > 0:
        move_tower(n - 1, source, spare, target)
        print(source, "-->", target)
        move_tower(n - 1, spare, target, source)


broken = "A to C\nA to B\nC to B\nA to C\nB to A\nB to C\nA to C"

# 2. How long it takes


def moves_needed(n: int) -> int:
    return 0 if n == 0 else 2 * moves_needed(n - 1) + 1


def most_disks(seconds: int) -> int:
    return (seconds + 1).bit_length() - 1


# 3. Without recursion


def disk_at(step: int) -> int:
    return (step & -step).bit_length()


def no_recursion(n: int, source: str, target: str, spare: str) -> Iterator[tuple[str, str]]:
    circle = [source, spare, target] if n % 2 else [source, target, spare]
    for step in range(1, 2**n):
        turn = 1 if disk_at(step) % 2 else 2
        yield circle[(step - turn) % 3], circle[(step + turn) % 3]


# 4. Beyond three pegs


def in_a_row(n: int, source: str, target: str, middle: str) -> Iterator[tuple[str, str]]:
    if n > 0:
        yield from in_a_row(n - 1, source, target, middle)
        yield source, middle
        yield from in_a_row(n - 1, target, source, middle)
        yield middle, target
        yield from in_a_row(n - 1, source, target, middle)


def four_pegs(n: int) -> int:
    best = [0]
    for disks in range(1, n + 1):
        best.append(min(2 * best[parked] + (1 << disks - parked) - 1 for parked in range(disks)))
    return best[n]


def on_four(
    n: int, source: str, target: str, spare1: str, spare2: str
) -> Iterator[tuple[str, str]]:
    if n > 0:
        parked = n - round((2 * n + 1) ** 0.5) + 1
        yield from on_four(parked, source, spare1, target, spare2)
        yield from no_recursion(n - parked, source, target, spare2)
        yield from on_four(parked, spare1, target, source, spare2)


def hint(state: State) -> object:
    return next(solve(state))

"""The control flow of one function, with the attribute tests that must have passed at each of its calls.

Besides the table's tests there is `argument:REGISTER`, which holds if that argument is not zero. Callers replace it.
There is also `exists`, which is false while a resource is being created.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import NamedTuple

from . import values
from .binary import Binary, Instruction
from .machine import (
    ARGUMENTS,
    LESS,
    Location,
    Machine,
    State,
    direct_target,
    exposed_slots,
    loop_length,
    static_address,
)
from .table import ALWAYS, When, both, simplest
from .values import UNKNOWN, Fact, Kind, Value

_NEVER_RETURNS = ("runtime.panic", "runtime.gopanic", "runtime.goPanic", "runtime.morestack")
_MAKES_ERROR = re.compile(r"Errorf$|\.Add(Attribute)?Error|FromErr$|DiagError|^errors\.New$|^smerr\.(Append|AddOne)$")
_MOST_ALTERNATIVES = 100


class Site(NamedTuple):
    """A call or a mention of a function that leads to the SDK."""

    target: int
    when: When
    arguments: dict[str, Value]
    # An interface's methods are mentioned together, and any of them may go unused.
    is_sure: bool = True


@dataclass
class Block:
    sites: list[Site] = field(default_factory=list)
    edges: list[tuple[int, Fact]] = field(default_factory=list)
    returns: bool = False
    makes_error: bool = False


# A function's blocks by address. The entry is first, and the rest follow in the order that they can run.
Flow = dict[int, Block]


def flow_of(binary: Binary, function: int, wanted: set[int]) -> Flow:
    """`wanted` are the functions whose calls are of interest."""
    analysis = _Analysis(binary, function, wanted)
    while True:
        flow, is_settled = analysis.run()
        if is_settled:
            return flow


@cache
def _both(first: When, second: When) -> When:
    when = both(first, second)
    return frozenset({reduce(frozenset.intersection, when)}) if len(when) > _MOST_ALTERNATIVES else when


def _merge_values(arrivals: list[tuple[When, Value]], when: When) -> Value:
    """A flag that is set only under some tests says, if it is set, that one of them passed."""
    real = {value for _, value in arrivals if value != values.number(0)}
    if len(real) == 1 and next(iter(real)).kind is Kind.CONTENT:
        return real.pop()  # The length of a map, which is zero without a map.
    holds = simplest(tests for path, value in arrivals for tests in _both(path, value.nonzero.holds))
    may_be_error = any(value.nonzero.may_be_error for value in real)
    return Value(nonzero=Fact(ALWAYS if holds == when else holds, may_be_error=may_be_error))


def _merge(arrivals: list[tuple[When, State]]) -> tuple[When, State]:
    when, first = arrivals[0]
    if len(arrivals) == 1:
        return when, dict(first)
    when = simplest(tests for path, _ in arrivals for tests in path)
    state = dict(first)
    for location in {key for _, other in arrivals[1:] for key, _ in first.items() ^ other.items()}:
        state[location] = _merge_values([(path, other.get(location, UNKNOWN)) for path, other in arrivals], when)
        if state[location] == UNKNOWN:
            del state[location]
    return when, state


class _Analysis:
    def __init__(self, binary: Binary, function: int, wanted: set[int]) -> None:
        self.binary = binary
        self.function = function
        self.wanted = wanted
        code = binary.instructions(function)
        self.exposed = exposed_slots(code)
        self.code = self._split(code)
        self.successors = self._successors()
        self.order = self._order()
        # By loop header, what the loop changes. It is learnt pass by pass.
        self.varying: dict[int, set[Location]] = defaultdict(set)

    def _stops(self, instruction: Instruction) -> bool:
        if instruction.mnemonic == "call":
            return self.binary.name(direct_target(instruction) or 0).startswith(_NEVER_RETURNS)
        return instruction.mnemonic in ("ret", "int3", "ud2")

    def _split(self, code: list[Instruction]) -> dict[int, list[Instruction]]:
        starts = {direct_target(instruction) for instruction in code if instruction.mnemonic[0] == "j"}
        starts |= {last.address + last.size for last in code if last.mnemonic[0] == "j" or self._stops(last)}
        blocks: dict[int, list[Instruction]] = {}
        start = self.function
        for instruction in code:
            if instruction.address in starts:
                start = instruction.address
            blocks.setdefault(start, []).append(instruction)
        return blocks

    def _successors(self) -> dict[int, list[int]]:
        """A conditional jump's target comes before the block that follows it."""
        successors: dict[int, list[int]] = {}
        for start, code in self.code.items():
            last = code[-1]
            targets = [direct_target(last)] if last.mnemonic[0] == "j" else []
            if last.mnemonic == "jmp" and targets == [None]:
                targets = list(self._jump_table(code))
            elif last.mnemonic != "jmp" and not self._stops(last):
                targets.append(last.address + last.size)
            successors[start] = [target for target in targets if target in self.code]
        return successors

    def _jump_table(self, code: list[Instruction]) -> list[int]:
        table = next(filter(None, map(static_address, reversed(code))), 0)
        targets: list[int] = []
        while (target := self.binary.word(table + 8 * len(targets))) in range(self.function, max(self.code) + 1):
            targets.append(target)
        return sorted(set(targets))

    def _order(self) -> list[int]:
        """Reverse postorder: but for loops, a block comes after all that lead to it."""
        finished: list[int] = []
        seen = {self.function}
        stack = [(self.function, iter(self.successors[self.function]))]
        while stack:
            successor = next((start for start in stack[-1][1] if start not in seen), None)
            if successor is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(successor)
                stack.append((successor, iter(self.successors[successor])))
        return finished[::-1]

    def run(self) -> tuple[Flow, bool]:
        """One pass, and whether it learnt nothing new about the loops."""
        entry: State = {register: values.argument(register) for register in ARGUMENTS}
        arrivals: dict[int, list[tuple[When, State]]] = defaultdict(list, {self.function: [(ALWAYS, entry)]})
        assumed: dict[int, State] = {}
        flow: Flow = {}
        is_settled = True
        for start in self.order:
            when, state = _merge(arrivals.pop(start))
            keys = self._keys_walked(start, state)
            for location in self.varying.get(start, ()):
                state.pop(location, None)
            assumed[start] = state
            machine = Machine(self.binary, state | keys, self.exposed)
            flow[start] = self._run_block(start, machine, when)
            for successor, fact in flow[start].edges:
                if successor not in flow:
                    ran_out = start in self.varying and self.code[start][-1][2:] == ("jge", hex(successor))
                    state = machine.state | {LESS: values.number(0)} if ran_out else machine.state
                    arrivals[successor].append((_both(when, fact.holds) or when, state))
                elif changed := {key for key, value in assumed[successor].items() if machine[key] != value}:
                    self.varying[successor] |= changed
                    is_settled = False
        return flow, is_settled

    def _keys_walked(self, start: int, state: State) -> State:
        """The registers with which a loop walks an array of constant strings."""
        if start not in self.varying or not (length := loop_length(self.code[start])):
            return {}
        machine = Machine(self.binary, state, [])
        arrays = {place: machine.strings(machine[place], length) for place in self.varying[start]}
        return {place: Value(Kind.KEY, text=keys) for place, keys in arrays.items() if keys}

    def _run_block(self, start: int, machine: Machine, when: When) -> Block:
        block = Block()
        for instruction in self.code[start]:
            if instruction.mnemonic in ("call", "jmp"):
                self._note_call(block, direct_target(instruction) or 0, machine, when)
            elif "rip" in instruction.operands and (address := static_address(instruction)):
                if (target := self.binary.function_at(address)) in self.wanted:
                    block.sites.append(Site(target, when, {}))
                methods = [method for method in self.binary.methods_at(address) if method in self.wanted]
                block.sites += [Site(method, when, {}, is_sure=False) for method in methods]
            machine.step(instruction)
        last, successors = self.code[start][-1], self.successors[start]
        block.returns = last.mnemonic == "ret" or (last.mnemonic == "jmp" and not successors)
        if last.mnemonic != "jmp" and len(successors) == 2:
            block.edges = list(zip(successors, machine.outcomes(last.mnemonic.removeprefix("j")), strict=True))
        else:
            block.edges = [(successor, Fact()) for successor in successors]
        return block

    def _note_call(self, block: Block, target: int, machine: Machine, when: When) -> None:
        name = self.binary.name(target)
        if target in self.wanted:
            block.sites.append(Site(target, when, {f"argument:{name}": machine[name] for name in ARGUMENTS}))
        elif name == "fmt.Sprintf":
            # All that is left of an inlined AppendErrorf. Its format is a sentence, which that of an id is not.
            block.makes_error |= " " in (machine.string("rax", "rbx") or "")
        elif _MAKES_ERROR.search(name):
            block.makes_error = True

"""Steps through Go's x86-64 code, and follows the provider's questions about attributes through registers and memory."""

import re
from functools import cache
from typing import NamedTuple

from . import values
from .binary import Binary, Instruction
from .table import any_of, both, simplest
from .values import EXISTS, RESULT, STACK, UNKNOWN, Fact, Kind, Value

# Go passes arguments and results in these, in this order.
ARGUMENTS = ("rax", "rbx", "rcx", "rdi", "rsi", "r8", "r9", "r10", "r11")

# A register's name, or a base and an offset.
Location = str | tuple[int, int]
State = dict[Location, Value]

# Whether the last comparison came out "less". Go leaves an inlined search with its answer in this flag alone.
LESS = "less"

_IS_NEW = "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.(*ResourceData).IsNewResource"
_SCHEMA = re.compile(r".*/helper/schema\.\(\*(ResourceData|ResourceDiff|Set)\)\.(\w+)")
_MEMORY = re.compile(r"(?:(\w+) ptr )?\[(\w+)(?: ([+-]) (0x\w+|\d+))?\]")
_MOVES = frozenset({"mov", "movabs", "movzx", "movsx", "movsxd"})
_KEEP_FLAGS = ("mov", "lea", "set", "xchg", "nop", "j")
_MOST_STRINGS = 200
_WITHOUT_EFFECT = frozenset({"nop", "push", "ret", "int3", "bt"})
_REGISTERS = (
    {name: f"r{x}x" for x in "abcd" for name in (f"r{x}x", f"e{x}x", f"{x}x", f"{x}l")}
    | {name: f"r{x}" for x in ("si", "di", "bp", "sp") for name in (f"r{x}", f"e{x}", x, f"{x}l")}
    | {f"r{n}{width}": f"r{n}" for n in range(8, 16) for width in ("", "d", "w", "b")}
)


class Operand(NamedTuple):
    register: str = ""
    constant: int | None = None
    base: str = ""
    offset: int = 0
    width: str = ""


@cache
def _operands(text: str) -> tuple[Operand, ...]:
    return tuple(map(_operand, text.split(", ")))


def _operand(text: str) -> Operand:
    if text in _REGISTERS:
        return Operand(register=_REGISTERS[text])
    if match := _MEMORY.fullmatch(text):
        offset = int(match[3] + match[4], 0) if match[3] else 0
        return Operand(base=match[2], offset=offset, width=match[1] or "")
    return Operand(constant=int(text, 0)) if re.fullmatch(r"-?(0x\w+|\d+)", text) else Operand()


def direct_target(instruction: Instruction) -> int | None:
    return int(instruction.operands, 16) if instruction.operands.startswith("0x") else None


def static_address(instruction: Instruction) -> int | None:
    """The address in the binary that an instruction takes or loads from."""
    source = _operands(instruction.operands)[-1]
    return instruction.address + instruction.size + source.offset if source.base == "rip" else None


def exposed_slots(code: list[Instruction]) -> list[Location]:
    """The stack slots whose address is taken, so that any call may change them."""
    sources = {_operands(instruction.operands)[-1] for instruction in code if instruction.mnemonic == "lea"}
    return [(STACK, source.offset) for source in sources if source.base == "rsp"]


@cache
def _is_new_field(binary: Binary) -> tuple[str, int]:
    """`IsNewResource` is always inlined, as a load of this field."""
    field = _operands(binary.instructions(binary.addresses[_IS_NEW])[0].operands)[-1]
    return field.width, field.offset


def loop_length(header: list[Instruction]) -> int | None:
    """How often a loop runs, if its first block compares the counter with a constant."""
    comparisons = [instruction for instruction in header if instruction.mnemonic == "cmp"]
    return _operands(comparisons[-1].operands)[-1].constant if comparisons and header[-1].mnemonic == "jge" else None


class Machine:
    """A location that is not in `state` is unknown."""

    def __init__(self, binary: Binary, state: State, exposed: list[Location], follows_heap: bool = False) -> None:
        self.binary = binary
        self.state = state
        self._exposed = exposed
        self._follows_heap = follows_heap
        self._compared = (UNKNOWN, UNKNOWN)

    def __getitem__(self, location: Location) -> Value:
        return self.state.get(location, UNKNOWN)

    def string(self, pointer: Location, length: Location) -> str | None:
        if self[pointer].kind is Kind.STATIC and self[length].kind is Kind.NUMBER:
            return self.binary.read(self[pointer].number, self[length].number).decode(errors="replace")
        return None

    def outcomes(self, condition: str) -> tuple[Fact, Fact]:
        if LESS in self.state and condition in ("l", "ge"):
            less = Fact() if self[LESS].kind is Kind.NUMBER else self[LESS].nonzero
            return (less, Fact()) if condition == "l" else (Fact(), less)
        return values.compare(condition, *self._compared)

    def strings(self, array: Value, count: int) -> tuple[str, ...]:
        """All the strings of an array, or none if any is not a constant."""
        if array.kind is not Kind.POINTER or count > _MOST_STRINGS:
            return ()
        offsets = range(array.number, array.number + 16 * count, 16)
        strings = [self.string((array.base, offset), (array.base, offset + 8)) for offset in offsets]
        return () if None in strings else tuple(filter(None, strings))

    def step(self, instruction: Instruction) -> None:
        mnemonic = instruction.mnemonic
        if not mnemonic.startswith(_KEEP_FLAGS):
            self.state.pop(LESS, None)
        if mnemonic in _WITHOUT_EFFECT or mnemonic[0] == "j":
            return
        if mnemonic == "call":
            self._call(instruction)
            return
        operands = _operands(instruction.operands)
        first, last = operands[0], operands[-1]
        if mnemonic in _MOVES:
            self._store(first, self._load(last))
        elif mnemonic == "lea":
            address = static_address(instruction)
            self._store(first, Value(Kind.STATIC, address) if address else self._pointer(last))
        elif mnemonic == "cmp":
            self._compared = (self._load(first), self._load(last))
        elif mnemonic == "test":
            self._compared = (self._load(first), values.number(0)) if first == last else (UNKNOWN, UNKNOWN)
        elif mnemonic.startswith("set"):
            nonzero, zero = self.outcomes(mnemonic.removeprefix("set"))
            self._store(first, Value(nonzero=nonzero, zero=zero))
        elif mnemonic == "xchg":
            left, right = self._load(first), self._load(last)
            self._store(first, right)
            self._store(last, left)
        elif mnemonic == "movups":
            self._store(first, UNKNOWN)
        else:
            self._store(first, self._arithmetic(mnemonic, first, last))
            self._compared = (UNKNOWN, UNKNOWN)

    def _arithmetic(self, mnemonic: str, first: Operand, last: Operand) -> Value:
        left, right = self._load(first), self._load(last)
        if mnemonic == "xor" and first == last:
            return values.number(0)
        if mnemonic == "xor" and last.constant == 1 and left.kind is not Kind.NUMBER:
            return Value(nonzero=left.zero, zero=left.nonzero)
        if mnemonic == "or":
            return Value(nonzero=Fact(simplest(left.nonzero.holds | right.nonzero.holds)))
        if mnemonic == "and":
            return Value(nonzero=Fact(both(left.nonzero.holds, right.nonzero.holds)))
        return UNKNOWN

    def _pointer(self, operand: Operand) -> Value:
        if operand.base == "rsp":
            return Value(Kind.POINTER, operand.offset, STACK)
        base = self[operand.base]
        return base._replace(number=base.number + operand.offset) if base.kind is Kind.POINTER else UNKNOWN

    def _load(self, operand: Operand) -> Value:
        if operand.register:
            return Value(Kind.POINTER, 0, STACK) if operand.register == "rsp" else self[operand.register]
        if operand.constant is not None:
            return values.number(operand.constant)
        if self[operand.base].kind in (Kind.BOXED, Kind.CONTENT):
            return values.content(self[operand.base].text[0])
        if self[operand.base].kind is Kind.KEY:
            return self[operand.base]
        if (operand.width, operand.offset) == _is_new_field(self.binary) and self[operand.base].kind is Kind.ARGUMENT:
            return Value(zero=Fact(any_of(EXISTS)))
        pointer = self._pointer(operand)
        return self[pointer.base, pointer.number] if pointer.kind is Kind.POINTER else UNKNOWN

    def _store(self, operand: Operand, value: Value) -> None:
        location: Location = operand.register
        if not location:
            pointer = self._pointer(operand)
            if pointer.kind is not Kind.POINTER:
                return
            location = (pointer.base, pointer.number)
            if operand.width == "xmmword":
                self.state.pop((pointer.base, pointer.number + 8), None)
        if value == UNKNOWN:
            self.state.pop(location, None)
        else:
            self.state[location] = value

    def _call(self, instruction: Instruction) -> None:
        name = self.binary.name(direct_target(instruction) or 0)
        if name.startswith(("runtime.gcWriteBarrier", "runtime.duff")):  # These keep the registers.
            self.state.pop("r11" if "Barrier" in name else "rdi", None)
            return
        results = self._results(name, instruction.address)
        for location in (*self._exposed, *ARGUMENTS, "rdx", "r12", "r13", "r15"):
            self.state.pop(location, None)
        for register, result in zip(ARGUMENTS, results, strict=False):
            self.state[register] = result

    def _results(self, name: str, address: int) -> list[Value]:
        if match := _SCHEMA.fullmatch(name):
            return self._of_set(match[2]) if match[1] == "Set" else self._of_resource(match[2])
        if name.startswith(("flex.ExpandStringValue", "flex.ExpandStringList", "flex.ExpandStringSet")):
            # Lists keep their length at most. A map comes back as one pointer, so the second word is never read.
            source = self["rax"]
            is_attribute = source.kind in (Kind.BOXED, Kind.CONTENT)
            return [UNKNOWN, values.content(source.text[0])] if is_attribute else []
        if name == "runtime.newobject" and self._follows_heap:
            return [Value(Kind.POINTER, 0, address)]
        if name.startswith("unique.Make["):
            return [Value(Kind.TEXT, text=(self.string("rbx", "rcx") or "", self.string("rdi", "rsi") or ""))]
        return [] if name.startswith("runtime.") else [RESULT] * len(ARGUMENTS)

    def _of_set(self, method: str) -> list[Value]:
        if self["rax"].kind is not Kind.BOXED:
            return []
        length = values.content(self["rax"].text[0])
        return {"Len": [length], "List": [UNKNOWN, length]}.get(method, [])

    def _of_resource(self, method: str) -> list[Value]:
        if method in ("HasChanges", "HasChangesExcept"):
            keys = self.strings(self["rbx"], self["rcx"].number if self["rcx"].kind is Kind.NUMBER else 0)
            if method == "HasChanges":
                return [values.answer(*(f"changed:{key}" for key in keys))] if keys else []
            return [values.answer("changed:*")] if "tags_all" in keys else []
        key = self.string("rbx", "rcx")
        if key is None:
            # `HasChanges` is mostly inlined, as a loop. No code asks about the tags under a name that it computes.
            keys = self["rbx"].text if self["rbx"].kind is Kind.KEY else ("*",)
            return [Value(nonzero=Fact(any_of(*(f"changed:{key}" for key in keys))))] if method == "HasChange" else []
        boxed = Value(Kind.BOXED, text=(key,))
        # GetOkExists also holds for a written `false`, which no test of the table stands for.
        return {
            "Get": [UNKNOWN, boxed],
            "GetOk": [UNKNOWN, boxed, values.answer(f"set:{key}")],
            "GetOkExists": [UNKNOWN, boxed],
            "HasChange": [values.answer(f"changed:{key}")],
        }.get(method, [])

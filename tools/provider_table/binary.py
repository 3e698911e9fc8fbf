"""Reads a Go program for x86-64 Linux that keeps its symbols."""

import mmap
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import capstone  # type: ignore[import-untyped]

# The provider's own functions are named without this, as in `service/iam.deleteRole`.
PROVIDER = "github.com/hashicorp/terraform-provider-aws/internal/"

_X86_64 = 62
_SYMBOL_TABLE, _NO_BITS, _ALLOCATED, _VARIABLE, _FUNCTION = 2, 8, 2, 1, 2
_ITAB_METHODS = 24  # Where the methods start in a Go interface table.
# CALL and JMP, or LEA and MOV relative to the instruction pointer. The lookahead finds overlapping matches too.
_REFERENCE = re.compile(
    rb"(?=[\xe8\xe9](....)|[\x48\x4c][\x8d\x8b][\x05\x0d\x15\x1d\x25\x2d\x35\x3d](....))", re.DOTALL
)


class Function(NamedTuple):
    name: str
    size: int


class Instruction(NamedTuple):
    address: int
    size: int
    mnemonic: str
    operands: str


class Binary:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        if self._bytes[:4] != b"\x7fELF" or struct.unpack_from("<H", self._bytes, 18)[0] != _X86_64:
            raise SystemExit(f"{path} is not a program for x86-64 Linux")
        (start,) = struct.unpack_from("<Q", self._bytes, 0x28)
        (count,) = struct.unpack_from("<H", self._bytes, 0x3C)
        sections = list(struct.iter_unpack("<IIQQQQIIQQ", self._bytes[start : start + 64 * count]))
        self._loaded: list[tuple[int, int, int]] = []
        self.functions: dict[int, Function] = {}
        self.variables: dict[str, int] = {}
        for _, kind, flags, address, offset, size, link, *_ in sections:
            if flags & _ALLOCATED and kind != _NO_BITS:
                self._loaded.append((address, address + size, offset))
            if kind == _SYMBOL_TABLE:
                self._read_symbols(self._bytes[offset : offset + size], names=sections[link][4])
        if not self.functions:
            raise SystemExit(f"{path} has no symbols: use conda-forge's build")
        self.addresses = {function.name: address for address, function in self.functions.items()}
        self._decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)

    def _read_symbols(self, symbols: bytes, names: int) -> None:
        for name, info, _, _, address, size in struct.iter_unpack("<IBBHQQ", symbols):
            text = self._bytes[names + name : self._bytes.find(b"\0", names + name)].decode()
            if info & 15 == _FUNCTION:
                self.functions[address] = Function(text.removeprefix(PROVIDER), size)
            elif info & 15 == _VARIABLE and text.startswith(PROVIDER):
                self.variables[text.removeprefix(PROVIDER)] = address

    def read(self, address: int, size: int) -> bytes:
        for start, end, offset in self._loaded:
            if start <= address < end:
                return self._bytes[address - start + offset : address - start + offset + size]
        return b""

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 8), "little")

    def name(self, address: int) -> str:
        return self.functions[address].name if address in self.functions else ""

    def instructions(self, function: int) -> list[Instruction]:
        code = self.read(function, self.functions[function].size)
        return list(map(Instruction._make, self._decoder.disasm_lite(code, function)))

    def function_at(self, address: int) -> int | None:
        """The function at an address, behind a function value, or behind a variable that holds such a value."""
        for _ in range(3):
            if address in self.functions:
                return address
            address = self.word(address)
        return None

    def methods_at(self, address: int) -> list[int]:
        """The methods of the interface table at an address, if there is one."""
        methods: list[int] = []
        # The table repeats the hash of its concrete type, which tells it from other data.
        concrete = self.word(address + 8)
        if concrete and self.read(concrete + 16, 4) == self.read(address + 16, 4):
            while (method := self.word(address + _ITAB_METHODS + 8 * len(methods))) in self.functions:
                methods.append(method)
        return methods

    def addresses_in(self, function: int) -> Iterator[int]:
        """The addresses that a function mentions, and some noise. Searching the bytes is far quicker than decoding."""
        for match in _REFERENCE.finditer(self.read(function, self.functions[function].size)):
            group = 1 if match[1] else 2
            address = function + match.end(group) + int.from_bytes(match[group], "little", signed=True)
            if group == 2 or address in self.functions:
                yield address

    def references(self, function: int) -> Iterator[int]:
        """The functions that one calls or mentions."""
        for address in self.addresses_in(function):
            found = self.function_at(address)
            yield from [found] if found else self.methods_at(address)

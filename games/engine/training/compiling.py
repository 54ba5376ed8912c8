"""Compiling with numba, and a type for sixteen floats that it keeps in a vector register."""

import operator
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from games.engine.boards import Floats

Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 16


def compiled(function: Function, **options: bool) -> Function:
    """Compile a function that allocates nothing, and so need not count references."""
    jit = numba.njit(nogil=True, error_model="numpy", _nrt=False, **options)
    return cast(Function, jit(function))


def inlined(function: Function) -> Function:
    """Compile a function into its callers, since passing it a tuple of arrays is slow."""
    return compiled(function, forceinline=True)


def aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector spans two."""
    size = int(np.prod(shape))
    memory = np.zeros(size + LANES, np.float32)
    return memory[-memory.ctypes.data // memory.itemsize % LANES :][:size].reshape(shape)


class Vector(Protocol):
    """Exists in compiled code only."""

    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __truediv__(self, other: Self) -> Self: ...


class _VectorType(numba.types.Type):
    pass


_VECTOR = _VectorType("Vector")
_FLOATS, _WHOLE = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
register_model(_VectorType)(lambda known, kind: models.PrimitiveModel(known, kind, _FLOATS))


def _teach(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    cases = [_VECTOR(_VECTOR, _VECTOR)]
    infer_global(operation)(type(instruction, (ConcreteTemplate,), {"cases": cases}))
    lower_builtin(operation, _VECTOR, _VECTOR)(
        lambda _context, code, _, pair: getattr(code, instruction)(*pair, flags=["contract"])
    )


_teach(operator.add, "fadd")
_teach(operator.sub, "fsub")
_teach(operator.mul, "fmul")
_teach(operator.truediv, "fdiv")


def _address(context: Any, code: Any, signature: Any, values: Any) -> Any:
    start = context.make_array(signature.args[0])(context, code, values[0]).data
    return code.gep(code.bitcast(start, _FLOATS.as_pointer()), [values[1]])


def _load(_typing: Any, array: Any, _number: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, values: Any) -> Any:
        return code.load(_address(context, code, signature, values), align=4)

    return _VECTOR(array, numba.intp), emit


def _store(_typing: Any, array: Any, _number: Any, _vector: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, values: Any) -> None:
        code.store(values[2], _address(context, code, signature, values), align=4)

    return numba.void(array, numba.intp, _VECTOR), emit


def _spread(_typing: Any, _value: Any) -> Any:
    def emit(_context: Any, code: Any, _signature: Any, values: Any) -> Any:
        first = code.insert_element(_FLOATS(None), values[0], _WHOLE(0))
        return code.shuffle_vector(first, first, ir.VectorType(_WHOLE, LANES)(None))

    return _VECTOR(numba.float32), emit


def _larger(_typing: Any, _one: Any, _other: Any) -> Any:
    def emit(_context: Any, code: Any, _signature: Any, values: Any) -> Any:
        return code.select(code.fcmp_ordered(">", *values), *values)

    return _VECTOR(_VECTOR, _VECTOR), emit


def _root(_typing: Any, _vector: Any) -> Any:
    def emit(_context: Any, code: Any, _signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        sqrt = cgutils.get_or_insert_function(code.module, kind, f"llvm.sqrt.v{LANES}f32")
        return code.call(sqrt, values)

    return _VECTOR(_VECTOR), emit


def _total(_typing: Any, _vector: Any) -> Any:
    def emit(_context: Any, code: Any, _signature: Any, values: Any) -> Any:
        sums = values[0]
        for half in (8, 4, 2, 1):
            partners = ir.VectorType(_WHOLE, LANES)([lane ^ half for lane in range(LANES)])
            sums = code.fadd(sums, code.shuffle_vector(sums, sums, partners))
        return code.extract_element(sums, _WHOLE(0))

    return numba.float32(_VECTOR), emit


load: Callable[[Floats, int], Vector] = intrinsic(_load)
"""The array's nth vector, whatever its shape."""
store: Callable[[Floats, int, Vector], None] = intrinsic(_store)
spread: Callable[[float], Vector] = intrinsic(_spread)
"""The same number in every lane."""
larger: Callable[[Vector, Vector], Vector] = intrinsic(_larger)
root: Callable[[Vector], Vector] = intrinsic(_root)
total: Callable[[Vector], float] = intrinsic(_total)

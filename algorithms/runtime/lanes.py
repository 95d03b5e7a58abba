"""Eight numbers that a kernel handles as one, in a SIMD register.

With a lane for each of eight sources or classes, one pass over the edges serves them all, at one cache line a
node. The compiler doesn't find this by itself, since the loop over the lanes is too short to vectorise.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from nodelens.algorithms.core.arrays import Array

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def lane_rows(*shape: int) -> Array:
    """Return an array of zeros, with a last axis of lanes. Each row starts a cache line."""
    size = LANES * int(np.prod(shape))
    spare = np.zeros(size + LANES)
    first = -spare.ctypes.data // spare.itemsize % LANES
    return spare[first : first + size].reshape(*shape, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, arguments[0])
    place = [arguments[1], context.get_constant(types.intp, 0)]
    shape = [builder.extract_value(rows.shape, 0), context.get_constant(types.intp, LANES)]
    first = cgutils.get_item_pointer2(
        context, builder, rows.data, shape, None, "C", place, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(first, _VECTOR.as_pointer())


@intrinsic
def load(_context: Any, rows: Any, _row: Any) -> Any:
    """Load a row of ``lane_rows`` as lanes."""
    return _LANES(rows, types.intp), lambda *call: call[1].load(_address(*call), align=8)


@intrinsic
def store(_context: Any, rows: Any, _row: Any, _values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(rows, types.intp, _LANES), emit


@intrinsic
def repeat(_context: Any, _number: Any) -> Any:
    """Return lanes that each hold the number."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_ZEROS, arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))

    return _LANES(types.float64), emit


@intrinsic
def choose(_context: Any, _bits: Any, _if_set: Any, _if_clear: Any) -> Any:
    """Choose between two sets of lanes, lane by lane, by the bits of a byte."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(
            builder.bitcast(arguments[0], ir.VectorType(ir.IntType(1), LANES)), *arguments[1:]
        )

    return _LANES(types.uint8, _LANES, _LANES), emit


@intrinsic
def positive(_context: Any, _values: Any) -> Any:
    """Return the lanes with 0 in the place of negative numbers."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", arguments[0], _ZEROS), arguments[0], _ZEROS)

    return _LANES(_LANES), emit


def _overload_for_lanes(instruction: str, *operations: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_context: Any, _first: Any, _second: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, both: getattr(builder, instruction)(*both)

    def implementation(first, second):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        return (lambda first, second: apply(first, second)) if first == second == _LANES else None

    for operation in operations:
        overload(operation)(implementation)


_overload_for_lanes("fadd", operator.add, operator.iadd)
_overload_for_lanes("fsub", operator.sub, operator.isub)
_overload_for_lanes("fmul", operator.mul)
_overload_for_lanes("fdiv", operator.truediv)

"""The machine code for each operation of `primitives.py`. Imported only in order to compile."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .. import primitives


def prepared(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """An argument as the generators take it: an array with named parts, or 64 bits if whole."""
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value)
    if isinstance(kind, types.Integer | types.Boolean):
        return context.cast(builder, value, kind, types.int64)
    return value


def returning(result: Any) -> Callable[[Callable[..., Any]], None]:
    """Register the generator of code for the primitive that has its name."""

    def register(generate: Callable[..., Any]) -> None:
        primitive = getattr(primitives, generate.__name__)

        @infer_global(primitive)
        class Signature(AbstractTemplate):
            def generic(self, kinds: Any, keywords: Any) -> Any:
                return result(*map(types.unliteral, kinds))

        @lower_builtin(primitive, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                prepared(context, builder, kind, value)
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return generate(builder, *arguments)

    return register


@returning(types.uint64)
def unsigned(builder: Any, n: Any) -> Any:
    if n.type == cgutils.intp_t:
        return n
    return builder.fptosi(n, cgutils.intp_t)  # from a float


@returning(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.true_bit)


@returning(types.boolean)
def rarely(builder: Any, condition: Any) -> Any:
    condition = builder.trunc(condition, cgutils.bool_t)
    with builder.if_then(condition, likely=False):  # an empty instruction keeps the jump in
        no_arguments = ir.FunctionType(ir.VoidType(), [])
        builder.asm(no_arguments, asm="", constraint="", args=[], side_effect=True)
    return condition


@returning(types.void)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    stride = builder.extract_value(array.strides, 0)
    offset = builder.mul(index, stride)
    at = cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t)
    options = [cgutils.int32_t(n) for n in (0, 3, 1)]  # for reading, into every cache, as data
    kind = ir.FunctionType(ir.VoidType(), [at.type] + [cgutils.int32_t] * 3)
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(fetch, [at, *options])


@returning(types.void)
def add_four(builder: Any, array: Any, row: Any, amounts: Any) -> None:
    four = ir.Constant(ir.VectorType(ir.DoubleType(), 4), None)
    for k in range(4):
        amount = builder.extract_value(amounts, k)
        four = builder.insert_element(four, amount, cgutils.int32_t(k))
    rows = builder.bitcast(array.data, four.type.as_pointer())
    at = builder.gep(rows, [row])
    total = builder.fadd(builder.load(at, align=8), four)
    builder.store(total, at, align=8)


@returning(types.int64)
def claim(builder: Any, counter: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", counter.data, amount, "monotonic")


@returning(types.float64)
def call_at(builder: Any, address: Any, vector: Any) -> Any:
    kind = ir.FunctionType(ir.DoubleType(), [vector.data.type, cgutils.intp_t])
    function = builder.inttoptr(address, kind.as_pointer())
    return builder.call(function, [vector.data, vector.nitems])

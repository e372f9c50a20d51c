/* Making and converting tensors, and the rules of promotion as functions. */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/builtins/records.h"

static Value convert(const Call *call, int dtype_index, int device_index)
{
    Node *x = argument_tensor_as(call, 0, argument_dtype(call, dtype_index, DTYPE_NONE));
    return value_of_node(
        node_to_device(call->graph, x, argument_device(call, device_index, x->device)));
}

static Value tensor(const Call *call)
{
    return convert(call, 1, 2);
}

/* x.to(dtype), x.to(device), x.to(device, dtype) or x.to(other). */
static Value to(const Call *call)
{
    const Value *first = &call->arguments[1];
    if (first->kind == VALUE_TENSOR) {
        Node *x = argument_tensor_as(call, 0, first->tensor->dtype);
        return value_of_node(node_to_device(call->graph, x, first->tensor->device));
    }
    return first->kind == VALUE_STRING ? convert(call, 2, 1) : convert(call, 1, 2);
}

/* That of a tensor or number, or the dtype itself. */
static Dtype dtype_of_argument(const Call *call, int index)
{
    if (call->arguments[index].kind == VALUE_DTYPE)
        return call->arguments[index].dtype;
    Node *x = argument_operand(call, index);
    return node_result_type(call->graph, &x, 1);
}

static Dtype required_dtype(const Call *call, int index)
{
    if (!argument_given(call, index))
        call_fail(call, "needs a dtype, not None");
    return argument_dtype(call, index, DTYPE_FLOAT64);
}

static Value result_type(const Call *call)
{
    Node *both[] = {argument_operand(call, 0), argument_operand(call, 1)};
    return value_dtype(node_result_type(call->graph, both, 2));
}

static Value promote_types(const Call *call)
{
    Dtype left = required_dtype(call, 0), right = required_dtype(call, 1);
    Dtype promoted = dtype_promote(left, right);
    if (promoted == DTYPE_NONE)
        return call_fail(call, "no integer dtype holds both %s and %s", dtype_name(left),
                         dtype_name(right));
    return value_dtype(promoted);
}

static Value can_cast(const Call *call)
{
    Dtype from = required_dtype(call, 0), into = required_dtype(call, 1);
    return value_boolean(dtype_category(from) <= dtype_category(into));
}

static Value get_default_dtype(const Call *call)
{
    return value_dtype(call->context->default_dtype);
}

static Value set_default_dtype(const Call *call)
{
    Dtype dtype = required_dtype(call, 0);
    if (dtype_category(dtype) != CATEGORY_FLOATING)
        return call_fail(call, "the default must be a floating dtype, not %s", dtype_name(dtype));
    if (!call->context->failed)
        call->context->default_dtype = dtype;
    return value_none();
}

static Value to_complex(const Call *call)
{
    Dtype dtype = required_dtype(call, 0);
    return value_dtype(dtype_to_complex(context_inexact(call->context, dtype)));
}

static Value to_real(const Call *call)
{
    return value_dtype(dtype_to_real(required_dtype(call, 0)));
}

static Value has_category(const Call *call)
{
    return value_boolean((int)dtype_category(dtype_of_argument(call, 0)) == call->builtin->variant);
}

static Value value_real(double real)
{
    return value_number(number_float(real));
}

static Value finfo(const Call *call)
{
    static const double resolutions[] = {1e-3, 1e-2, 1e-6, 1e-15};
    static const char *const names[] = {
        "bits", "eps", "max", "min", "tiny", "smallest_normal", "resolution", "dtype"};
    Dtype dtype = dtype_to_real(argument_dtype(call, 0, call->context->default_dtype));
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "%s is not a floating or complex dtype; see iinfo",
                         dtype_name(dtype));
    double max = dtype_largest(dtype), tiny = ldexp(1, 1 - ilogb(max));
    Value members[] = {value_integer(8 * dtype_size(dtype)),
                       value_real(dtype_epsilon(dtype)),
                       value_real(max),
                       value_real(-max),
                       value_real(tiny),
                       value_real(tiny),
                       value_real(resolutions[dtype - DTYPE_FLOAT16]),
                       value_dtype(dtype)};
    return record_of_values(call->context, names, members, COUNT_OF(members));
}

static Value iinfo(const Call *call)
{
    static const char *const names[] = {"bits", "max", "min", "dtype"};
    Dtype dtype = required_dtype(call, 0);
    if (dtype_category(dtype) != CATEGORY_INTEGRAL)
        return call_fail(call, "%s is not an integral dtype%s", dtype_name(dtype),
                         dtype_is_inexact(dtype) ? "; see finfo" : "");
    Value members[] = {value_integer(8 * dtype_size(dtype)),
                       value_number(number_integer(dtype_maximum(dtype))),
                       value_number(number_integer(dtype_minimum(dtype))), value_dtype(dtype)};
    return record_of_values(call->context, names, members, COUNT_OF(members));
}

const Builtin dtype_builtins[] = {
    {"tensor(data, dtype=None, device=None)", tensor,
     "A tensor of a number, a list or a range. Numbers go to the dtype directly, and an integer "
     "that it cannot hold is an error.",
     "tensor([1, 2], dtype=cfloat)", TAKES_ALL},
    {"to(x, dtype=None, device=None)", to,
     "Converts to a dtype, moves to a device, or both, in either order; given a tensor, takes both "
     "from it. Each dtype is a function too: cfloat(x), x.cfloat().",
     "[1.9, -2.9].to(int8)", TAKES_ALL, "x.to(cdouble)"},
    {"result_type(tensor1, tensor2)", result_type,
     "The dtype that arithmetic on these two operands gives.", "result_type(float32([1]), 1j)"},
    {"promote_types(type1, type2)", promote_types, "The smallest dtype that holds both dtypes.",
     "promote_types(uint8, int8)"},
    {"can_cast(from_, to)", can_cast,
     "Whether a result of the first dtype may be put in a tensor of the second.",
     "can_cast(float64, int32)"},
    {"get_default_dtype()", get_default_dtype, "The dtype that bare floats count as.",
     "get_default_dtype()"},
    {"set_default_dtype(d)", set_default_dtype,
     "Sets the default floating dtype. The default complex dtype follows it.",
     "set_default_dtype(float32); [1j].dtype"},
    {"to_complex(dtype)", to_complex, "The complex dtype whose parts hold this dtype.",
     "to_complex(float32)"},
    {"to_real(dtype)", to_real, "The dtype of one part of a complex dtype.", "to_real(cdouble)"},
    {"is_complex(x)", has_category, "Whether a tensor, number or dtype is complex.",
     "is_complex([1j])", .variant = CATEGORY_COMPLEX},
    {"is_floating_point(x)", has_category,
     "Whether a tensor, number or dtype is floating, and not complex.", "is_floating_point([1])",
     .variant = CATEGORY_FLOATING},
    {"finfo(type=None)", finfo,
     "The limits of a floating dtype: bits, eps, max, min, tiny, smallest_normal and resolution.",
     "finfo(float32).eps"},
    {"iinfo(type)", iinfo, "The limits of an integral dtype: bits, max and min.",
     "iinfo(int16).max"},
    {},
};

#include "engine/core/number.h"

#include <math.h>

#include "engine/math/half.h"

/* Packed, as the elements of a mapped file need not be aligned. */
typedef union __attribute__((packed, may_alias)) Element {
    uint8_t uint8;
    int8_t int8;
    uint16_t uint16;
    int16_t int16;
    uint32_t uint32;
    int32_t int32;
    uint64_t uint64;
    int64_t int64;
    uint16_t halves[2];
    float floats[2];
    double doubles[2];
} Element;

Number number_read(Dtype dtype, const void *element)
{
    const Element *bits = element;
    switch (dtype) {
    case DTYPE_BOOL: return number_boolean(bits->uint8);
    case DTYPE_UINT8: return number_integer(bits->uint8);
    case DTYPE_INT8: return number_integer(bits->int8);
    case DTYPE_UINT16: return number_integer(bits->uint16);
    case DTYPE_INT16: return number_integer(bits->int16);
    case DTYPE_UINT32: return number_integer(bits->uint32);
    case DTYPE_INT32: return number_integer(bits->int32);
    case DTYPE_UINT64: return number_integer(bits->uint64);
    case DTYPE_INT64: return number_integer(bits->int64);
    case DTYPE_FLOAT16: return number_float(half_to_float(bits->uint16));
    case DTYPE_BFLOAT16: return number_float(bfloat_to_float(bits->uint16));
    case DTYPE_FLOAT32: return number_float(bits->floats[0]);
    case DTYPE_FLOAT64: return number_float(bits->doubles[0]);
    case DTYPE_COMPLEX32:
        return number_complex(half_to_float(bits->halves[0]), half_to_float(bits->halves[1]));
    case DTYPE_COMPLEX64: return number_complex(bits->floats[0], bits->floats[1]);
    default: return number_complex(bits->doubles[0], bits->doubles[1]);
    }
}

static __int128 saturate(Dtype dtype, double real)
{
    if (isnan(real))
        return 0;
    if (real <= (double)dtype_minimum(dtype))
        return dtype_minimum(dtype);
    return real >= (double)dtype_maximum(dtype) ? dtype_maximum(dtype) : (__int128)real;
}

static void write_integer(Dtype dtype, Element *bits, uint64_t integer)
{
    switch (dtype_size(dtype)) {
    case 1: bits->uint8 = (uint8_t)integer; break;
    case 2: bits->uint16 = (uint16_t)integer; break;
    case 4: bits->uint32 = (uint32_t)integer; break;
    default: bits->uint64 = integer; break;
    }
}

void number_write(Dtype dtype, void *element, Number number)
{
    Element *bits = element;
    double real = number_real(number), imag = number_imag(number);
    switch (dtype) {
    case DTYPE_BOOL: bits->uint8 = number_truth(number); break;
    case DTYPE_BFLOAT16: bits->uint16 = bfloat_from_float((float)real); break;
    case DTYPE_COMPLEX32: bits->halves[1] = half_from_float((float)imag); /* fall through */
    case DTYPE_FLOAT16: bits->halves[0] = half_from_float((float)real); break;
    case DTYPE_COMPLEX64: bits->floats[1] = (float)imag; /* fall through */
    case DTYPE_FLOAT32: bits->floats[0] = (float)real; break;
    case DTYPE_COMPLEX128: bits->doubles[1] = imag; /* fall through */
    case DTYPE_FLOAT64: bits->doubles[0] = real; break;
    default:
        write_integer(dtype, bits,
                      (uint64_t)(number_is_exact(number) ? number.integer : saturate(dtype, real)));
    }
}

Number number_cast(Dtype dtype, Number number)
{
    if (dtype == DTYPE_FLOAT64)
        return number_float(number_real(number));
    Element bits = {.doubles = {0, 0}};
    number_write(dtype, &bits, number);
    return number_read(dtype, &bits);
}

bool number_fits(Dtype dtype, Number number)
{
    return dtype_category(dtype) != CATEGORY_INTEGRAL || !number_is_exact(number) ||
           (number.integer >= dtype_minimum(dtype) && number.integer <= dtype_maximum(dtype));
}

#include "engine/core/number.h"

#include <math.h>
#include <string.h>

#include "engine/math/half.h"

typedef union Element {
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

/* Elements of a mapped file need not be aligned. Constant sizes keep the copies inline. */
static void copy_element(void *target, const void *source, Dtype dtype)
{
    switch (dtype_size(dtype)) {
    case 1: memcpy(target, source, 1); break;
    case 2: memcpy(target, source, 2); break;
    case 4: memcpy(target, source, 4); break;
    case 8: memcpy(target, source, 8); break;
    default: memcpy(target, source, 16); break;
    }
}

static Number decode(Dtype dtype, const Element *bits)
{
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

static Element encode(Dtype dtype, Number number)
{
    double real = number_real(number), imag = number_imag(number);
    switch (dtype) {
    case DTYPE_BOOL: return (Element){.uint8 = number_truth(number)};
    case DTYPE_BFLOAT16: return (Element){.uint16 = bfloat_from_float((float)real)};
    case DTYPE_FLOAT16:
    case DTYPE_COMPLEX32:
        return (Element){.halves = {half_from_float((float)real), half_from_float((float)imag)}};
    case DTYPE_FLOAT32:
    case DTYPE_COMPLEX64: return (Element){.floats = {(float)real, (float)imag}};
    case DTYPE_FLOAT64:
    case DTYPE_COMPLEX128: return (Element){.doubles = {real, imag}};
    default: /* little-endian: the narrower integers are the first bytes */
        return (Element){
            .uint64 = (uint64_t)(number_is_exact(number) ? number.integer : saturate(dtype, real))};
    }
}

Number number_read(Dtype dtype, const void *element)
{
    Element bits = {.doubles = {0, 0}};
    copy_element(&bits, element, dtype);
    return decode(dtype, &bits);
}

void number_write(Dtype dtype, void *element, Number number)
{
    Element bits = encode(dtype, number);
    copy_element(element, &bits, dtype);
}

Number number_cast(Dtype dtype, Number number)
{
    Element bits = encode(dtype, number);
    return decode(dtype, &bits);
}

bool number_fits(Dtype dtype, Number number)
{
    return dtype_category(dtype) != CATEGORY_INTEGRAL || !number_is_exact(number) ||
           (number.integer >= dtype_minimum(dtype) && number.integer <= dtype_maximum(dtype));
}

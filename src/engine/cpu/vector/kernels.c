/* The kernels of the scalar ops. */
#include "engine/cpu/kernel.h"
#include "engine/math/scalar.h"

#define IN(type, n) ((const type *)planes[wiring->in[n]])[i]
#define OUT(type, n) ((type *)planes[wiring->out[n]])[i]
#define KERNEL(name, step) static void name##_kernel(void *const *planes, const Wiring *wiring, int count) { for (int i = 0; i < count; i++) { step; } }
#define SPLIT(Z, T, value) Z z = value; OUT(T, 0) = z.re; OUT(T, 1) = z.im

KERNEL(add_i32, OUT(int32_t, 0) = add_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(add_i64, OUT(int64_t, 0) = add_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(add_u64, OUT(uint64_t, 0) = add_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(add_f32, OUT(float, 0) = add_f32(IN(float, 0), IN(float, 1)))
KERNEL(add_f64, OUT(double, 0) = add_f64(IN(double, 0), IN(double, 1)))
KERNEL(sub_i32, OUT(int32_t, 0) = sub_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(sub_i64, OUT(int64_t, 0) = sub_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(sub_u64, OUT(uint64_t, 0) = sub_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(sub_f32, OUT(float, 0) = sub_f32(IN(float, 0), IN(float, 1)))
KERNEL(sub_f64, OUT(double, 0) = sub_f64(IN(double, 0), IN(double, 1)))
KERNEL(mul_i32, OUT(int32_t, 0) = mul_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(mul_i64, OUT(int64_t, 0) = mul_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(mul_u64, OUT(uint64_t, 0) = mul_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(mul_f32, OUT(float, 0) = mul_f32(IN(float, 0), IN(float, 1)))
KERNEL(mul_f64, OUT(double, 0) = mul_f64(IN(double, 0), IN(double, 1)))
KERNEL(mul_c64, SPLIT(C64, float, mul_c64(((C64){IN(float, 0), IN(float, 1)}), ((C64){IN(float, 2), IN(float, 3)}))))
KERNEL(mul_c128, SPLIT(C128, double, mul_c128(((C128){IN(double, 0), IN(double, 1)}), ((C128){IN(double, 2), IN(double, 3)}))))
KERNEL(div_f32, OUT(float, 0) = div_f32(IN(float, 0), IN(float, 1)))
KERNEL(div_f64, OUT(double, 0) = div_f64(IN(double, 0), IN(double, 1)))
KERNEL(div_c64, SPLIT(C64, float, div_c64(((C64){IN(float, 0), IN(float, 1)}), ((C64){IN(float, 2), IN(float, 3)}))))
KERNEL(div_c128, SPLIT(C128, double, div_c128(((C128){IN(double, 0), IN(double, 1)}), ((C128){IN(double, 2), IN(double, 3)}))))
KERNEL(floor_divide_i32, OUT(int32_t, 0) = floor_divide_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(floor_divide_i64, OUT(int64_t, 0) = floor_divide_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(floor_divide_u64, OUT(uint64_t, 0) = floor_divide_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(floor_divide_f32, OUT(float, 0) = floor_divide_f32(IN(float, 0), IN(float, 1)))
KERNEL(floor_divide_f64, OUT(double, 0) = floor_divide_f64(IN(double, 0), IN(double, 1)))
KERNEL(remainder_i32, OUT(int32_t, 0) = remainder_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(remainder_i64, OUT(int64_t, 0) = remainder_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(remainder_u64, OUT(uint64_t, 0) = remainder_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(remainder_f32, OUT(float, 0) = remainder_f32(IN(float, 0), IN(float, 1)))
KERNEL(remainder_f64, OUT(double, 0) = remainder_f64(IN(double, 0), IN(double, 1)))
KERNEL(fmod_i32, OUT(int32_t, 0) = fmod_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(fmod_i64, OUT(int64_t, 0) = fmod_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(fmod_u64, OUT(uint64_t, 0) = fmod_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(fmod_f32, OUT(float, 0) = fmod_f32(IN(float, 0), IN(float, 1)))
KERNEL(fmod_f64, OUT(double, 0) = fmod_f64(IN(double, 0), IN(double, 1)))
KERNEL(pow_i32, OUT(int32_t, 0) = pow_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(pow_i64, OUT(int64_t, 0) = pow_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(pow_u64, OUT(uint64_t, 0) = pow_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(pow_f32, OUT(float, 0) = pow_f32(IN(float, 0), IN(float, 1)))
KERNEL(pow_f64, OUT(double, 0) = pow_f64(IN(double, 0), IN(double, 1)))
KERNEL(pow_c64, SPLIT(C64, float, pow_c64(((C64){IN(float, 0), IN(float, 1)}), ((C64){IN(float, 2), IN(float, 3)}))))
KERNEL(pow_c128, SPLIT(C128, double, pow_c128(((C128){IN(double, 0), IN(double, 1)}), ((C128){IN(double, 2), IN(double, 3)}))))
KERNEL(neg_i32, OUT(int32_t, 0) = neg_i32(IN(int32_t, 0)))
KERNEL(neg_i64, OUT(int64_t, 0) = neg_i64(IN(int64_t, 0)))
KERNEL(neg_u64, OUT(uint64_t, 0) = neg_u64(IN(uint64_t, 0)))
KERNEL(neg_f32, OUT(float, 0) = neg_f32(IN(float, 0)))
KERNEL(neg_f64, OUT(double, 0) = neg_f64(IN(double, 0)))
KERNEL(abs_i32, OUT(int32_t, 0) = abs_i32(IN(int32_t, 0)))
KERNEL(abs_i64, OUT(int64_t, 0) = abs_i64(IN(int64_t, 0)))
KERNEL(abs_u64, OUT(uint64_t, 0) = abs_u64(IN(uint64_t, 0)))
KERNEL(abs_f32, OUT(float, 0) = abs_f32(IN(float, 0)))
KERNEL(abs_f64, OUT(double, 0) = abs_f64(IN(double, 0)))
KERNEL(sign_i32, OUT(int32_t, 0) = sign_i32(IN(int32_t, 0)))
KERNEL(sign_i64, OUT(int64_t, 0) = sign_i64(IN(int64_t, 0)))
KERNEL(sign_u64, OUT(uint64_t, 0) = sign_u64(IN(uint64_t, 0)))
KERNEL(sign_f32, OUT(float, 0) = sign_f32(IN(float, 0)))
KERNEL(sign_f64, OUT(double, 0) = sign_f64(IN(double, 0)))
KERNEL(sign_c64, SPLIT(C64, float, sign_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sign_c128, SPLIT(C128, double, sign_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(maximum_i32, OUT(int32_t, 0) = maximum_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(maximum_i64, OUT(int64_t, 0) = maximum_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(maximum_u64, OUT(uint64_t, 0) = maximum_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(maximum_f32, OUT(float, 0) = maximum_f32(IN(float, 0), IN(float, 1)))
KERNEL(maximum_f64, OUT(double, 0) = maximum_f64(IN(double, 0), IN(double, 1)))
KERNEL(minimum_i32, OUT(int32_t, 0) = minimum_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(minimum_i64, OUT(int64_t, 0) = minimum_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(minimum_u64, OUT(uint64_t, 0) = minimum_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(minimum_f32, OUT(float, 0) = minimum_f32(IN(float, 0), IN(float, 1)))
KERNEL(minimum_f64, OUT(double, 0) = minimum_f64(IN(double, 0), IN(double, 1)))
KERNEL(eq_bool, OUT(uint8_t, 0) = eq_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(eq_i32, OUT(uint8_t, 0) = eq_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(eq_i64, OUT(uint8_t, 0) = eq_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(eq_u64, OUT(uint8_t, 0) = eq_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(eq_f32, OUT(uint8_t, 0) = eq_f32(IN(float, 0), IN(float, 1)))
KERNEL(eq_f64, OUT(uint8_t, 0) = eq_f64(IN(double, 0), IN(double, 1)))
KERNEL(ne_bool, OUT(uint8_t, 0) = ne_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(ne_i32, OUT(uint8_t, 0) = ne_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(ne_i64, OUT(uint8_t, 0) = ne_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(ne_u64, OUT(uint8_t, 0) = ne_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(ne_f32, OUT(uint8_t, 0) = ne_f32(IN(float, 0), IN(float, 1)))
KERNEL(ne_f64, OUT(uint8_t, 0) = ne_f64(IN(double, 0), IN(double, 1)))
KERNEL(lt_bool, OUT(uint8_t, 0) = lt_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(lt_i32, OUT(uint8_t, 0) = lt_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(lt_i64, OUT(uint8_t, 0) = lt_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(lt_u64, OUT(uint8_t, 0) = lt_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(lt_f32, OUT(uint8_t, 0) = lt_f32(IN(float, 0), IN(float, 1)))
KERNEL(lt_f64, OUT(uint8_t, 0) = lt_f64(IN(double, 0), IN(double, 1)))
KERNEL(le_bool, OUT(uint8_t, 0) = le_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(le_i32, OUT(uint8_t, 0) = le_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(le_i64, OUT(uint8_t, 0) = le_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(le_u64, OUT(uint8_t, 0) = le_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(le_f32, OUT(uint8_t, 0) = le_f32(IN(float, 0), IN(float, 1)))
KERNEL(le_f64, OUT(uint8_t, 0) = le_f64(IN(double, 0), IN(double, 1)))
KERNEL(bit_and_bool, OUT(uint8_t, 0) = bit_and_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(bit_and_i32, OUT(int32_t, 0) = bit_and_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(bit_and_i64, OUT(int64_t, 0) = bit_and_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(bit_and_u64, OUT(uint64_t, 0) = bit_and_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(bit_or_bool, OUT(uint8_t, 0) = bit_or_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(bit_or_i32, OUT(int32_t, 0) = bit_or_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(bit_or_i64, OUT(int64_t, 0) = bit_or_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(bit_or_u64, OUT(uint64_t, 0) = bit_or_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(bit_xor_bool, OUT(uint8_t, 0) = bit_xor_bool(IN(uint8_t, 0), IN(uint8_t, 1)))
KERNEL(bit_xor_i32, OUT(int32_t, 0) = bit_xor_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(bit_xor_i64, OUT(int64_t, 0) = bit_xor_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(bit_xor_u64, OUT(uint64_t, 0) = bit_xor_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(bit_not_bool, OUT(uint8_t, 0) = bit_not_bool(IN(uint8_t, 0)))
KERNEL(bit_not_i32, OUT(int32_t, 0) = bit_not_i32(IN(int32_t, 0)))
KERNEL(bit_not_i64, OUT(int64_t, 0) = bit_not_i64(IN(int64_t, 0)))
KERNEL(bit_not_u64, OUT(uint64_t, 0) = bit_not_u64(IN(uint64_t, 0)))
KERNEL(shift_left_i32, OUT(int32_t, 0) = shift_left_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(shift_left_i64, OUT(int64_t, 0) = shift_left_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(shift_left_u64, OUT(uint64_t, 0) = shift_left_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(shift_right_i32, OUT(int32_t, 0) = shift_right_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(shift_right_i64, OUT(int64_t, 0) = shift_right_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(shift_right_u64, OUT(uint64_t, 0) = shift_right_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(gcd_i32, OUT(int32_t, 0) = gcd_i32(IN(int32_t, 0), IN(int32_t, 1)))
KERNEL(gcd_i64, OUT(int64_t, 0) = gcd_i64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(gcd_u64, OUT(uint64_t, 0) = gcd_u64(IN(uint64_t, 0), IN(uint64_t, 1)))
KERNEL(where_bool, OUT(uint8_t, 0) = where_bool(IN(uint8_t, 0), IN(uint8_t, 1), IN(uint8_t, 2)))
KERNEL(where_i32, OUT(int32_t, 0) = where_i32(IN(uint8_t, 0), IN(int32_t, 1), IN(int32_t, 2)))
KERNEL(where_i64, OUT(int64_t, 0) = where_i64(IN(uint8_t, 0), IN(int64_t, 1), IN(int64_t, 2)))
KERNEL(where_u64, OUT(uint64_t, 0) = where_u64(IN(uint8_t, 0), IN(uint64_t, 1), IN(uint64_t, 2)))
KERNEL(where_f32, OUT(float, 0) = where_f32(IN(uint8_t, 0), IN(float, 1), IN(float, 2)))
KERNEL(where_f64, OUT(double, 0) = where_f64(IN(uint8_t, 0), IN(double, 1), IN(double, 2)))
KERNEL(floor_f32, OUT(float, 0) = floor_f32(IN(float, 0)))
KERNEL(floor_f64, OUT(double, 0) = floor_f64(IN(double, 0)))
KERNEL(ceil_f32, OUT(float, 0) = ceil_f32(IN(float, 0)))
KERNEL(ceil_f64, OUT(double, 0) = ceil_f64(IN(double, 0)))
KERNEL(round_f32, OUT(float, 0) = round_f32(IN(float, 0)))
KERNEL(round_f64, OUT(double, 0) = round_f64(IN(double, 0)))
KERNEL(trunc_f32, OUT(float, 0) = trunc_f32(IN(float, 0)))
KERNEL(trunc_f64, OUT(double, 0) = trunc_f64(IN(double, 0)))
KERNEL(copysign_f32, OUT(float, 0) = copysign_f32(IN(float, 0), IN(float, 1)))
KERNEL(copysign_f64, OUT(double, 0) = copysign_f64(IN(double, 0), IN(double, 1)))
KERNEL(hypot_f32, OUT(float, 0) = hypot_f32(IN(float, 0), IN(float, 1)))
KERNEL(hypot_f64, OUT(double, 0) = hypot_f64(IN(double, 0), IN(double, 1)))
KERNEL(atan2_f32, OUT(float, 0) = atan2_f32(IN(float, 0), IN(float, 1)))
KERNEL(atan2_f64, OUT(double, 0) = atan2_f64(IN(double, 0), IN(double, 1)))
KERNEL(logaddexp_f32, OUT(float, 0) = logaddexp_f32(IN(float, 0), IN(float, 1)))
KERNEL(logaddexp_f64, OUT(double, 0) = logaddexp_f64(IN(double, 0), IN(double, 1)))
KERNEL(logaddexp_c64, SPLIT(C64, float, logaddexp_c64(((C64){IN(float, 0), IN(float, 1)}), ((C64){IN(float, 2), IN(float, 3)}))))
KERNEL(logaddexp_c128, SPLIT(C128, double, logaddexp_c128(((C128){IN(double, 0), IN(double, 1)}), ((C128){IN(double, 2), IN(double, 3)}))))
KERNEL(sqrt_f32, OUT(float, 0) = sqrt_f32(IN(float, 0)))
KERNEL(sqrt_f64, OUT(double, 0) = sqrt_f64(IN(double, 0)))
KERNEL(sqrt_c64, SPLIT(C64, float, sqrt_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sqrt_c128, SPLIT(C128, double, sqrt_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(rsqrt_f32, OUT(float, 0) = rsqrt_f32(IN(float, 0)))
KERNEL(rsqrt_f64, OUT(double, 0) = rsqrt_f64(IN(double, 0)))
KERNEL(rsqrt_c64, SPLIT(C64, float, rsqrt_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(rsqrt_c128, SPLIT(C128, double, rsqrt_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(exp_f32, OUT(float, 0) = exp_f32(IN(float, 0)))
KERNEL(exp_f64, OUT(double, 0) = exp_f64(IN(double, 0)))
KERNEL(exp_c64, SPLIT(C64, float, exp_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(exp_c128, SPLIT(C128, double, exp_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(exp2_f32, OUT(float, 0) = exp2_f32(IN(float, 0)))
KERNEL(exp2_f64, OUT(double, 0) = exp2_f64(IN(double, 0)))
KERNEL(exp2_c64, SPLIT(C64, float, exp2_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(exp2_c128, SPLIT(C128, double, exp2_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(expm1_f32, OUT(float, 0) = expm1_f32(IN(float, 0)))
KERNEL(expm1_f64, OUT(double, 0) = expm1_f64(IN(double, 0)))
KERNEL(expm1_c64, SPLIT(C64, float, expm1_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(expm1_c128, SPLIT(C128, double, expm1_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(log_f32, OUT(float, 0) = log_f32(IN(float, 0)))
KERNEL(log_f64, OUT(double, 0) = log_f64(IN(double, 0)))
KERNEL(log_c64, SPLIT(C64, float, log_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(log_c128, SPLIT(C128, double, log_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(log2_f32, OUT(float, 0) = log2_f32(IN(float, 0)))
KERNEL(log2_f64, OUT(double, 0) = log2_f64(IN(double, 0)))
KERNEL(log2_c64, SPLIT(C64, float, log2_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(log2_c128, SPLIT(C128, double, log2_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(log10_f32, OUT(float, 0) = log10_f32(IN(float, 0)))
KERNEL(log10_f64, OUT(double, 0) = log10_f64(IN(double, 0)))
KERNEL(log10_c64, SPLIT(C64, float, log10_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(log10_c128, SPLIT(C128, double, log10_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(log1p_f32, OUT(float, 0) = log1p_f32(IN(float, 0)))
KERNEL(log1p_f64, OUT(double, 0) = log1p_f64(IN(double, 0)))
KERNEL(log1p_c64, SPLIT(C64, float, log1p_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(log1p_c128, SPLIT(C128, double, log1p_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(sin_f32, OUT(float, 0) = sin_f32(IN(float, 0)))
KERNEL(sin_f64, OUT(double, 0) = sin_f64(IN(double, 0)))
KERNEL(sin_c64, SPLIT(C64, float, sin_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sin_c128, SPLIT(C128, double, sin_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(cos_f32, OUT(float, 0) = cos_f32(IN(float, 0)))
KERNEL(cos_f64, OUT(double, 0) = cos_f64(IN(double, 0)))
KERNEL(cos_c64, SPLIT(C64, float, cos_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(cos_c128, SPLIT(C128, double, cos_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(tan_f32, OUT(float, 0) = tan_f32(IN(float, 0)))
KERNEL(tan_f64, OUT(double, 0) = tan_f64(IN(double, 0)))
KERNEL(tan_c64, SPLIT(C64, float, tan_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(tan_c128, SPLIT(C128, double, tan_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(asin_f32, OUT(float, 0) = asin_f32(IN(float, 0)))
KERNEL(asin_f64, OUT(double, 0) = asin_f64(IN(double, 0)))
KERNEL(asin_c64, SPLIT(C64, float, asin_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(asin_c128, SPLIT(C128, double, asin_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(acos_f32, OUT(float, 0) = acos_f32(IN(float, 0)))
KERNEL(acos_f64, OUT(double, 0) = acos_f64(IN(double, 0)))
KERNEL(acos_c64, SPLIT(C64, float, acos_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(acos_c128, SPLIT(C128, double, acos_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(atan_f32, OUT(float, 0) = atan_f32(IN(float, 0)))
KERNEL(atan_f64, OUT(double, 0) = atan_f64(IN(double, 0)))
KERNEL(atan_c64, SPLIT(C64, float, atan_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(atan_c128, SPLIT(C128, double, atan_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(sinh_f32, OUT(float, 0) = sinh_f32(IN(float, 0)))
KERNEL(sinh_f64, OUT(double, 0) = sinh_f64(IN(double, 0)))
KERNEL(sinh_c64, SPLIT(C64, float, sinh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sinh_c128, SPLIT(C128, double, sinh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(cosh_f32, OUT(float, 0) = cosh_f32(IN(float, 0)))
KERNEL(cosh_f64, OUT(double, 0) = cosh_f64(IN(double, 0)))
KERNEL(cosh_c64, SPLIT(C64, float, cosh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(cosh_c128, SPLIT(C128, double, cosh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(tanh_f32, OUT(float, 0) = tanh_f32(IN(float, 0)))
KERNEL(tanh_f64, OUT(double, 0) = tanh_f64(IN(double, 0)))
KERNEL(tanh_c64, SPLIT(C64, float, tanh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(tanh_c128, SPLIT(C128, double, tanh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(asinh_f32, OUT(float, 0) = asinh_f32(IN(float, 0)))
KERNEL(asinh_f64, OUT(double, 0) = asinh_f64(IN(double, 0)))
KERNEL(asinh_c64, SPLIT(C64, float, asinh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(asinh_c128, SPLIT(C128, double, asinh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(acosh_f32, OUT(float, 0) = acosh_f32(IN(float, 0)))
KERNEL(acosh_f64, OUT(double, 0) = acosh_f64(IN(double, 0)))
KERNEL(acosh_c64, SPLIT(C64, float, acosh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(acosh_c128, SPLIT(C128, double, acosh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(atanh_f32, OUT(float, 0) = atanh_f32(IN(float, 0)))
KERNEL(atanh_f64, OUT(double, 0) = atanh_f64(IN(double, 0)))
KERNEL(atanh_c64, SPLIT(C64, float, atanh_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(atanh_c128, SPLIT(C128, double, atanh_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(sigmoid_f32, OUT(float, 0) = sigmoid_f32(IN(float, 0)))
KERNEL(sigmoid_f64, OUT(double, 0) = sigmoid_f64(IN(double, 0)))
KERNEL(sigmoid_c64, SPLIT(C64, float, sigmoid_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sigmoid_c128, SPLIT(C128, double, sigmoid_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(sinc_f32, OUT(float, 0) = sinc_f32(IN(float, 0)))
KERNEL(sinc_f64, OUT(double, 0) = sinc_f64(IN(double, 0)))
KERNEL(sinc_c64, SPLIT(C64, float, sinc_c64(((C64){IN(float, 0), IN(float, 1)}))))
KERNEL(sinc_c128, SPLIT(C128, double, sinc_c128(((C128){IN(double, 0), IN(double, 1)}))))
KERNEL(erf_f32, OUT(float, 0) = erf_f32(IN(float, 0)))
KERNEL(erf_f64, OUT(double, 0) = erf_f64(IN(double, 0)))
KERNEL(erfc_f32, OUT(float, 0) = erfc_f32(IN(float, 0)))
KERNEL(erfc_f64, OUT(double, 0) = erfc_f64(IN(double, 0)))
KERNEL(lgamma_f32, OUT(float, 0) = lgamma_f32(IN(float, 0)))
KERNEL(lgamma_f64, OUT(double, 0) = lgamma_f64(IN(double, 0)))
KERNEL(digamma_f32, OUT(float, 0) = digamma_f32(IN(float, 0)))
KERNEL(digamma_f64, OUT(double, 0) = digamma_f64(IN(double, 0)))
KERNEL(trigamma_f32, OUT(float, 0) = trigamma_f32(IN(float, 0)))
KERNEL(trigamma_f64, OUT(double, 0) = trigamma_f64(IN(double, 0)))
KERNEL(factorial_f32, OUT(float, 0) = factorial_f32(IN(float, 0)))
KERNEL(factorial_f64, OUT(double, 0) = factorial_f64(IN(double, 0)))
KERNEL(cis_f32, SPLIT(C64, float, cis_f32(IN(float, 0))))
KERNEL(cis_f64, SPLIT(C128, double, cis_f64(IN(double, 0))))
KERNEL(polar_f32, SPLIT(C64, float, polar_f32(IN(float, 0), IN(float, 1))))
KERNEL(polar_f64, SPLIT(C128, double, polar_f64(IN(double, 0), IN(double, 1))))
KERNEL(random_bits_u64, OUT(uint64_t, 0) = random_bits_u64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(uniform_f32, OUT(float, 0) = uniform_f32(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(uniform_f64, OUT(double, 0) = uniform_f64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(normal_f32, OUT(float, 0) = normal_f32(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(normal_f64, OUT(double, 0) = normal_f64(IN(int64_t, 0), IN(int64_t, 1)))
KERNEL(normal_c64, SPLIT(C64, float, normal_c64(IN(int64_t, 0), IN(int64_t, 1))))
KERNEL(normal_c128, SPLIT(C128, double, normal_c128(IN(int64_t, 0), IN(int64_t, 1))))
KERNEL(to_bool_i32, OUT(uint8_t, 0) = to_bool_i32(IN(int32_t, 0)))
KERNEL(to_bool_i64, OUT(uint8_t, 0) = to_bool_i64(IN(int64_t, 0)))
KERNEL(to_bool_u64, OUT(uint8_t, 0) = to_bool_u64(IN(uint64_t, 0)))
KERNEL(to_bool_f32, OUT(uint8_t, 0) = to_bool_f32(IN(float, 0)))
KERNEL(to_bool_f64, OUT(uint8_t, 0) = to_bool_f64(IN(double, 0)))
KERNEL(to_i32_bool, OUT(int32_t, 0) = to_i32_bool(IN(uint8_t, 0)))
KERNEL(to_i32_i32, OUT(int32_t, 0) = to_i32_i32(IN(int32_t, 0)))
KERNEL(to_i32_i64, OUT(int32_t, 0) = to_i32_i64(IN(int64_t, 0)))
KERNEL(to_i32_u64, OUT(int32_t, 0) = to_i32_u64(IN(uint64_t, 0)))
KERNEL(to_i32_f32, OUT(int32_t, 0) = to_i32_f32(IN(float, 0)))
KERNEL(to_i32_f64, OUT(int32_t, 0) = to_i32_f64(IN(double, 0)))
KERNEL(to_i64_bool, OUT(int64_t, 0) = to_i64_bool(IN(uint8_t, 0)))
KERNEL(to_i64_i32, OUT(int64_t, 0) = to_i64_i32(IN(int32_t, 0)))
KERNEL(to_i64_i64, OUT(int64_t, 0) = to_i64_i64(IN(int64_t, 0)))
KERNEL(to_i64_u64, OUT(int64_t, 0) = to_i64_u64(IN(uint64_t, 0)))
KERNEL(to_i64_f32, OUT(int64_t, 0) = to_i64_f32(IN(float, 0)))
KERNEL(to_i64_f64, OUT(int64_t, 0) = to_i64_f64(IN(double, 0)))
KERNEL(to_u64_bool, OUT(uint64_t, 0) = to_u64_bool(IN(uint8_t, 0)))
KERNEL(to_u64_i32, OUT(uint64_t, 0) = to_u64_i32(IN(int32_t, 0)))
KERNEL(to_u64_i64, OUT(uint64_t, 0) = to_u64_i64(IN(int64_t, 0)))
KERNEL(to_u64_u64, OUT(uint64_t, 0) = to_u64_u64(IN(uint64_t, 0)))
KERNEL(to_u64_f32, OUT(uint64_t, 0) = to_u64_f32(IN(float, 0)))
KERNEL(to_u64_f64, OUT(uint64_t, 0) = to_u64_f64(IN(double, 0)))
KERNEL(to_f32_bool, OUT(float, 0) = to_f32_bool(IN(uint8_t, 0)))
KERNEL(to_f32_i32, OUT(float, 0) = to_f32_i32(IN(int32_t, 0)))
KERNEL(to_f32_i64, OUT(float, 0) = to_f32_i64(IN(int64_t, 0)))
KERNEL(to_f32_u64, OUT(float, 0) = to_f32_u64(IN(uint64_t, 0)))
KERNEL(to_f32_f32, OUT(float, 0) = to_f32_f32(IN(float, 0)))
KERNEL(to_f32_f64, OUT(float, 0) = to_f32_f64(IN(double, 0)))
KERNEL(to_f64_bool, OUT(double, 0) = to_f64_bool(IN(uint8_t, 0)))
KERNEL(to_f64_i32, OUT(double, 0) = to_f64_i32(IN(int32_t, 0)))
KERNEL(to_f64_i64, OUT(double, 0) = to_f64_i64(IN(int64_t, 0)))
KERNEL(to_f64_u64, OUT(double, 0) = to_f64_u64(IN(uint64_t, 0)))
KERNEL(to_f64_f32, OUT(double, 0) = to_f64_f32(IN(float, 0)))
KERNEL(to_f64_f64, OUT(double, 0) = to_f64_f64(IN(double, 0)))
KERNEL(wrap_uint8_i32, OUT(int32_t, 0) = wrap_uint8_i32(IN(int32_t, 0)))
KERNEL(wrap_int8_i32, OUT(int32_t, 0) = wrap_int8_i32(IN(int32_t, 0)))
KERNEL(wrap_uint16_i32, OUT(int32_t, 0) = wrap_uint16_i32(IN(int32_t, 0)))
KERNEL(wrap_int16_i32, OUT(int32_t, 0) = wrap_int16_i32(IN(int32_t, 0)))
KERNEL(wrap_uint32_i64, OUT(int64_t, 0) = wrap_uint32_i64(IN(int64_t, 0)))
KERNEL(round_half_f32, OUT(float, 0) = round_half_f32(IN(float, 0)))
KERNEL(round_bfloat_f32, OUT(float, 0) = round_bfloat_f32(IN(float, 0)))

static Kernel *const kernels[OP_COUNT][LANE_COUNT] = {
    [OP_ADD][LANE_I32] = add_i32_kernel,
    [OP_ADD][LANE_I64] = add_i64_kernel,
    [OP_ADD][LANE_U64] = add_u64_kernel,
    [OP_ADD][LANE_F32] = add_f32_kernel,
    [OP_ADD][LANE_F64] = add_f64_kernel,
    [OP_SUB][LANE_I32] = sub_i32_kernel,
    [OP_SUB][LANE_I64] = sub_i64_kernel,
    [OP_SUB][LANE_U64] = sub_u64_kernel,
    [OP_SUB][LANE_F32] = sub_f32_kernel,
    [OP_SUB][LANE_F64] = sub_f64_kernel,
    [OP_MUL][LANE_I32] = mul_i32_kernel,
    [OP_MUL][LANE_I64] = mul_i64_kernel,
    [OP_MUL][LANE_U64] = mul_u64_kernel,
    [OP_MUL][LANE_F32] = mul_f32_kernel,
    [OP_MUL][LANE_F64] = mul_f64_kernel,
    [OP_MUL][LANE_C64] = mul_c64_kernel,
    [OP_MUL][LANE_C128] = mul_c128_kernel,
    [OP_DIV][LANE_F32] = div_f32_kernel,
    [OP_DIV][LANE_F64] = div_f64_kernel,
    [OP_DIV][LANE_C64] = div_c64_kernel,
    [OP_DIV][LANE_C128] = div_c128_kernel,
    [OP_FLOOR_DIVIDE][LANE_I32] = floor_divide_i32_kernel,
    [OP_FLOOR_DIVIDE][LANE_I64] = floor_divide_i64_kernel,
    [OP_FLOOR_DIVIDE][LANE_U64] = floor_divide_u64_kernel,
    [OP_FLOOR_DIVIDE][LANE_F32] = floor_divide_f32_kernel,
    [OP_FLOOR_DIVIDE][LANE_F64] = floor_divide_f64_kernel,
    [OP_REMAINDER][LANE_I32] = remainder_i32_kernel,
    [OP_REMAINDER][LANE_I64] = remainder_i64_kernel,
    [OP_REMAINDER][LANE_U64] = remainder_u64_kernel,
    [OP_REMAINDER][LANE_F32] = remainder_f32_kernel,
    [OP_REMAINDER][LANE_F64] = remainder_f64_kernel,
    [OP_FMOD][LANE_I32] = fmod_i32_kernel,
    [OP_FMOD][LANE_I64] = fmod_i64_kernel,
    [OP_FMOD][LANE_U64] = fmod_u64_kernel,
    [OP_FMOD][LANE_F32] = fmod_f32_kernel,
    [OP_FMOD][LANE_F64] = fmod_f64_kernel,
    [OP_POW][LANE_I32] = pow_i32_kernel,
    [OP_POW][LANE_I64] = pow_i64_kernel,
    [OP_POW][LANE_U64] = pow_u64_kernel,
    [OP_POW][LANE_F32] = pow_f32_kernel,
    [OP_POW][LANE_F64] = pow_f64_kernel,
    [OP_POW][LANE_C64] = pow_c64_kernel,
    [OP_POW][LANE_C128] = pow_c128_kernel,
    [OP_NEG][LANE_I32] = neg_i32_kernel,
    [OP_NEG][LANE_I64] = neg_i64_kernel,
    [OP_NEG][LANE_U64] = neg_u64_kernel,
    [OP_NEG][LANE_F32] = neg_f32_kernel,
    [OP_NEG][LANE_F64] = neg_f64_kernel,
    [OP_ABS][LANE_I32] = abs_i32_kernel,
    [OP_ABS][LANE_I64] = abs_i64_kernel,
    [OP_ABS][LANE_U64] = abs_u64_kernel,
    [OP_ABS][LANE_F32] = abs_f32_kernel,
    [OP_ABS][LANE_F64] = abs_f64_kernel,
    [OP_SIGN][LANE_I32] = sign_i32_kernel,
    [OP_SIGN][LANE_I64] = sign_i64_kernel,
    [OP_SIGN][LANE_U64] = sign_u64_kernel,
    [OP_SIGN][LANE_F32] = sign_f32_kernel,
    [OP_SIGN][LANE_F64] = sign_f64_kernel,
    [OP_SIGN][LANE_C64] = sign_c64_kernel,
    [OP_SIGN][LANE_C128] = sign_c128_kernel,
    [OP_MAXIMUM][LANE_I32] = maximum_i32_kernel,
    [OP_MAXIMUM][LANE_I64] = maximum_i64_kernel,
    [OP_MAXIMUM][LANE_U64] = maximum_u64_kernel,
    [OP_MAXIMUM][LANE_F32] = maximum_f32_kernel,
    [OP_MAXIMUM][LANE_F64] = maximum_f64_kernel,
    [OP_MINIMUM][LANE_I32] = minimum_i32_kernel,
    [OP_MINIMUM][LANE_I64] = minimum_i64_kernel,
    [OP_MINIMUM][LANE_U64] = minimum_u64_kernel,
    [OP_MINIMUM][LANE_F32] = minimum_f32_kernel,
    [OP_MINIMUM][LANE_F64] = minimum_f64_kernel,
    [OP_EQ][LANE_BOOL] = eq_bool_kernel,
    [OP_EQ][LANE_I32] = eq_i32_kernel,
    [OP_EQ][LANE_I64] = eq_i64_kernel,
    [OP_EQ][LANE_U64] = eq_u64_kernel,
    [OP_EQ][LANE_F32] = eq_f32_kernel,
    [OP_EQ][LANE_F64] = eq_f64_kernel,
    [OP_NE][LANE_BOOL] = ne_bool_kernel,
    [OP_NE][LANE_I32] = ne_i32_kernel,
    [OP_NE][LANE_I64] = ne_i64_kernel,
    [OP_NE][LANE_U64] = ne_u64_kernel,
    [OP_NE][LANE_F32] = ne_f32_kernel,
    [OP_NE][LANE_F64] = ne_f64_kernel,
    [OP_LT][LANE_BOOL] = lt_bool_kernel,
    [OP_LT][LANE_I32] = lt_i32_kernel,
    [OP_LT][LANE_I64] = lt_i64_kernel,
    [OP_LT][LANE_U64] = lt_u64_kernel,
    [OP_LT][LANE_F32] = lt_f32_kernel,
    [OP_LT][LANE_F64] = lt_f64_kernel,
    [OP_LE][LANE_BOOL] = le_bool_kernel,
    [OP_LE][LANE_I32] = le_i32_kernel,
    [OP_LE][LANE_I64] = le_i64_kernel,
    [OP_LE][LANE_U64] = le_u64_kernel,
    [OP_LE][LANE_F32] = le_f32_kernel,
    [OP_LE][LANE_F64] = le_f64_kernel,
    [OP_AND][LANE_BOOL] = bit_and_bool_kernel,
    [OP_AND][LANE_I32] = bit_and_i32_kernel,
    [OP_AND][LANE_I64] = bit_and_i64_kernel,
    [OP_AND][LANE_U64] = bit_and_u64_kernel,
    [OP_OR][LANE_BOOL] = bit_or_bool_kernel,
    [OP_OR][LANE_I32] = bit_or_i32_kernel,
    [OP_OR][LANE_I64] = bit_or_i64_kernel,
    [OP_OR][LANE_U64] = bit_or_u64_kernel,
    [OP_XOR][LANE_BOOL] = bit_xor_bool_kernel,
    [OP_XOR][LANE_I32] = bit_xor_i32_kernel,
    [OP_XOR][LANE_I64] = bit_xor_i64_kernel,
    [OP_XOR][LANE_U64] = bit_xor_u64_kernel,
    [OP_NOT][LANE_BOOL] = bit_not_bool_kernel,
    [OP_NOT][LANE_I32] = bit_not_i32_kernel,
    [OP_NOT][LANE_I64] = bit_not_i64_kernel,
    [OP_NOT][LANE_U64] = bit_not_u64_kernel,
    [OP_SHIFT_LEFT][LANE_I32] = shift_left_i32_kernel,
    [OP_SHIFT_LEFT][LANE_I64] = shift_left_i64_kernel,
    [OP_SHIFT_LEFT][LANE_U64] = shift_left_u64_kernel,
    [OP_SHIFT_RIGHT][LANE_I32] = shift_right_i32_kernel,
    [OP_SHIFT_RIGHT][LANE_I64] = shift_right_i64_kernel,
    [OP_SHIFT_RIGHT][LANE_U64] = shift_right_u64_kernel,
    [OP_GCD][LANE_I32] = gcd_i32_kernel,
    [OP_GCD][LANE_I64] = gcd_i64_kernel,
    [OP_GCD][LANE_U64] = gcd_u64_kernel,
    [OP_WHERE][LANE_BOOL] = where_bool_kernel,
    [OP_WHERE][LANE_I32] = where_i32_kernel,
    [OP_WHERE][LANE_I64] = where_i64_kernel,
    [OP_WHERE][LANE_U64] = where_u64_kernel,
    [OP_WHERE][LANE_F32] = where_f32_kernel,
    [OP_WHERE][LANE_F64] = where_f64_kernel,
    [OP_FLOOR][LANE_F32] = floor_f32_kernel,
    [OP_FLOOR][LANE_F64] = floor_f64_kernel,
    [OP_CEIL][LANE_F32] = ceil_f32_kernel,
    [OP_CEIL][LANE_F64] = ceil_f64_kernel,
    [OP_ROUND][LANE_F32] = round_f32_kernel,
    [OP_ROUND][LANE_F64] = round_f64_kernel,
    [OP_TRUNC][LANE_F32] = trunc_f32_kernel,
    [OP_TRUNC][LANE_F64] = trunc_f64_kernel,
    [OP_COPYSIGN][LANE_F32] = copysign_f32_kernel,
    [OP_COPYSIGN][LANE_F64] = copysign_f64_kernel,
    [OP_HYPOT][LANE_F32] = hypot_f32_kernel,
    [OP_HYPOT][LANE_F64] = hypot_f64_kernel,
    [OP_ATAN2][LANE_F32] = atan2_f32_kernel,
    [OP_ATAN2][LANE_F64] = atan2_f64_kernel,
    [OP_LOGADDEXP][LANE_F32] = logaddexp_f32_kernel,
    [OP_LOGADDEXP][LANE_F64] = logaddexp_f64_kernel,
    [OP_LOGADDEXP][LANE_C64] = logaddexp_c64_kernel,
    [OP_LOGADDEXP][LANE_C128] = logaddexp_c128_kernel,
    [OP_SQRT][LANE_F32] = sqrt_f32_kernel,
    [OP_SQRT][LANE_F64] = sqrt_f64_kernel,
    [OP_SQRT][LANE_C64] = sqrt_c64_kernel,
    [OP_SQRT][LANE_C128] = sqrt_c128_kernel,
    [OP_RSQRT][LANE_F32] = rsqrt_f32_kernel,
    [OP_RSQRT][LANE_F64] = rsqrt_f64_kernel,
    [OP_RSQRT][LANE_C64] = rsqrt_c64_kernel,
    [OP_RSQRT][LANE_C128] = rsqrt_c128_kernel,
    [OP_EXP][LANE_F32] = exp_f32_kernel,
    [OP_EXP][LANE_F64] = exp_f64_kernel,
    [OP_EXP][LANE_C64] = exp_c64_kernel,
    [OP_EXP][LANE_C128] = exp_c128_kernel,
    [OP_EXP2][LANE_F32] = exp2_f32_kernel,
    [OP_EXP2][LANE_F64] = exp2_f64_kernel,
    [OP_EXP2][LANE_C64] = exp2_c64_kernel,
    [OP_EXP2][LANE_C128] = exp2_c128_kernel,
    [OP_EXPM1][LANE_F32] = expm1_f32_kernel,
    [OP_EXPM1][LANE_F64] = expm1_f64_kernel,
    [OP_EXPM1][LANE_C64] = expm1_c64_kernel,
    [OP_EXPM1][LANE_C128] = expm1_c128_kernel,
    [OP_LOG][LANE_F32] = log_f32_kernel,
    [OP_LOG][LANE_F64] = log_f64_kernel,
    [OP_LOG][LANE_C64] = log_c64_kernel,
    [OP_LOG][LANE_C128] = log_c128_kernel,
    [OP_LOG2][LANE_F32] = log2_f32_kernel,
    [OP_LOG2][LANE_F64] = log2_f64_kernel,
    [OP_LOG2][LANE_C64] = log2_c64_kernel,
    [OP_LOG2][LANE_C128] = log2_c128_kernel,
    [OP_LOG10][LANE_F32] = log10_f32_kernel,
    [OP_LOG10][LANE_F64] = log10_f64_kernel,
    [OP_LOG10][LANE_C64] = log10_c64_kernel,
    [OP_LOG10][LANE_C128] = log10_c128_kernel,
    [OP_LOG1P][LANE_F32] = log1p_f32_kernel,
    [OP_LOG1P][LANE_F64] = log1p_f64_kernel,
    [OP_LOG1P][LANE_C64] = log1p_c64_kernel,
    [OP_LOG1P][LANE_C128] = log1p_c128_kernel,
    [OP_SIN][LANE_F32] = sin_f32_kernel,
    [OP_SIN][LANE_F64] = sin_f64_kernel,
    [OP_SIN][LANE_C64] = sin_c64_kernel,
    [OP_SIN][LANE_C128] = sin_c128_kernel,
    [OP_COS][LANE_F32] = cos_f32_kernel,
    [OP_COS][LANE_F64] = cos_f64_kernel,
    [OP_COS][LANE_C64] = cos_c64_kernel,
    [OP_COS][LANE_C128] = cos_c128_kernel,
    [OP_TAN][LANE_F32] = tan_f32_kernel,
    [OP_TAN][LANE_F64] = tan_f64_kernel,
    [OP_TAN][LANE_C64] = tan_c64_kernel,
    [OP_TAN][LANE_C128] = tan_c128_kernel,
    [OP_ASIN][LANE_F32] = asin_f32_kernel,
    [OP_ASIN][LANE_F64] = asin_f64_kernel,
    [OP_ASIN][LANE_C64] = asin_c64_kernel,
    [OP_ASIN][LANE_C128] = asin_c128_kernel,
    [OP_ACOS][LANE_F32] = acos_f32_kernel,
    [OP_ACOS][LANE_F64] = acos_f64_kernel,
    [OP_ACOS][LANE_C64] = acos_c64_kernel,
    [OP_ACOS][LANE_C128] = acos_c128_kernel,
    [OP_ATAN][LANE_F32] = atan_f32_kernel,
    [OP_ATAN][LANE_F64] = atan_f64_kernel,
    [OP_ATAN][LANE_C64] = atan_c64_kernel,
    [OP_ATAN][LANE_C128] = atan_c128_kernel,
    [OP_SINH][LANE_F32] = sinh_f32_kernel,
    [OP_SINH][LANE_F64] = sinh_f64_kernel,
    [OP_SINH][LANE_C64] = sinh_c64_kernel,
    [OP_SINH][LANE_C128] = sinh_c128_kernel,
    [OP_COSH][LANE_F32] = cosh_f32_kernel,
    [OP_COSH][LANE_F64] = cosh_f64_kernel,
    [OP_COSH][LANE_C64] = cosh_c64_kernel,
    [OP_COSH][LANE_C128] = cosh_c128_kernel,
    [OP_TANH][LANE_F32] = tanh_f32_kernel,
    [OP_TANH][LANE_F64] = tanh_f64_kernel,
    [OP_TANH][LANE_C64] = tanh_c64_kernel,
    [OP_TANH][LANE_C128] = tanh_c128_kernel,
    [OP_ASINH][LANE_F32] = asinh_f32_kernel,
    [OP_ASINH][LANE_F64] = asinh_f64_kernel,
    [OP_ASINH][LANE_C64] = asinh_c64_kernel,
    [OP_ASINH][LANE_C128] = asinh_c128_kernel,
    [OP_ACOSH][LANE_F32] = acosh_f32_kernel,
    [OP_ACOSH][LANE_F64] = acosh_f64_kernel,
    [OP_ACOSH][LANE_C64] = acosh_c64_kernel,
    [OP_ACOSH][LANE_C128] = acosh_c128_kernel,
    [OP_ATANH][LANE_F32] = atanh_f32_kernel,
    [OP_ATANH][LANE_F64] = atanh_f64_kernel,
    [OP_ATANH][LANE_C64] = atanh_c64_kernel,
    [OP_ATANH][LANE_C128] = atanh_c128_kernel,
    [OP_SIGMOID][LANE_F32] = sigmoid_f32_kernel,
    [OP_SIGMOID][LANE_F64] = sigmoid_f64_kernel,
    [OP_SIGMOID][LANE_C64] = sigmoid_c64_kernel,
    [OP_SIGMOID][LANE_C128] = sigmoid_c128_kernel,
    [OP_SINC][LANE_F32] = sinc_f32_kernel,
    [OP_SINC][LANE_F64] = sinc_f64_kernel,
    [OP_SINC][LANE_C64] = sinc_c64_kernel,
    [OP_SINC][LANE_C128] = sinc_c128_kernel,
    [OP_ERF][LANE_F32] = erf_f32_kernel,
    [OP_ERF][LANE_F64] = erf_f64_kernel,
    [OP_ERFC][LANE_F32] = erfc_f32_kernel,
    [OP_ERFC][LANE_F64] = erfc_f64_kernel,
    [OP_LGAMMA][LANE_F32] = lgamma_f32_kernel,
    [OP_LGAMMA][LANE_F64] = lgamma_f64_kernel,
    [OP_DIGAMMA][LANE_F32] = digamma_f32_kernel,
    [OP_DIGAMMA][LANE_F64] = digamma_f64_kernel,
    [OP_TRIGAMMA][LANE_F32] = trigamma_f32_kernel,
    [OP_TRIGAMMA][LANE_F64] = trigamma_f64_kernel,
    [OP_FACTORIAL][LANE_F32] = factorial_f32_kernel,
    [OP_FACTORIAL][LANE_F64] = factorial_f64_kernel,
    [OP_CIS][LANE_F32] = cis_f32_kernel,
    [OP_CIS][LANE_F64] = cis_f64_kernel,
    [OP_POLAR][LANE_F32] = polar_f32_kernel,
    [OP_POLAR][LANE_F64] = polar_f64_kernel,
    [OP_RANDOM_BITS][LANE_U64] = random_bits_u64_kernel,
    [OP_UNIFORM][LANE_F32] = uniform_f32_kernel,
    [OP_UNIFORM][LANE_F64] = uniform_f64_kernel,
    [OP_NORMAL][LANE_F32] = normal_f32_kernel,
    [OP_NORMAL][LANE_F64] = normal_f64_kernel,
    [OP_NORMAL][LANE_C64] = normal_c64_kernel,
    [OP_NORMAL][LANE_C128] = normal_c128_kernel,
    [OP_TO_BOOL][LANE_I32] = to_bool_i32_kernel,
    [OP_TO_BOOL][LANE_I64] = to_bool_i64_kernel,
    [OP_TO_BOOL][LANE_U64] = to_bool_u64_kernel,
    [OP_TO_BOOL][LANE_F32] = to_bool_f32_kernel,
    [OP_TO_BOOL][LANE_F64] = to_bool_f64_kernel,
    [OP_TO_I32][LANE_BOOL] = to_i32_bool_kernel,
    [OP_TO_I32][LANE_I32] = to_i32_i32_kernel,
    [OP_TO_I32][LANE_I64] = to_i32_i64_kernel,
    [OP_TO_I32][LANE_U64] = to_i32_u64_kernel,
    [OP_TO_I32][LANE_F32] = to_i32_f32_kernel,
    [OP_TO_I32][LANE_F64] = to_i32_f64_kernel,
    [OP_TO_I64][LANE_BOOL] = to_i64_bool_kernel,
    [OP_TO_I64][LANE_I32] = to_i64_i32_kernel,
    [OP_TO_I64][LANE_I64] = to_i64_i64_kernel,
    [OP_TO_I64][LANE_U64] = to_i64_u64_kernel,
    [OP_TO_I64][LANE_F32] = to_i64_f32_kernel,
    [OP_TO_I64][LANE_F64] = to_i64_f64_kernel,
    [OP_TO_U64][LANE_BOOL] = to_u64_bool_kernel,
    [OP_TO_U64][LANE_I32] = to_u64_i32_kernel,
    [OP_TO_U64][LANE_I64] = to_u64_i64_kernel,
    [OP_TO_U64][LANE_U64] = to_u64_u64_kernel,
    [OP_TO_U64][LANE_F32] = to_u64_f32_kernel,
    [OP_TO_U64][LANE_F64] = to_u64_f64_kernel,
    [OP_TO_F32][LANE_BOOL] = to_f32_bool_kernel,
    [OP_TO_F32][LANE_I32] = to_f32_i32_kernel,
    [OP_TO_F32][LANE_I64] = to_f32_i64_kernel,
    [OP_TO_F32][LANE_U64] = to_f32_u64_kernel,
    [OP_TO_F32][LANE_F32] = to_f32_f32_kernel,
    [OP_TO_F32][LANE_F64] = to_f32_f64_kernel,
    [OP_TO_F64][LANE_BOOL] = to_f64_bool_kernel,
    [OP_TO_F64][LANE_I32] = to_f64_i32_kernel,
    [OP_TO_F64][LANE_I64] = to_f64_i64_kernel,
    [OP_TO_F64][LANE_U64] = to_f64_u64_kernel,
    [OP_TO_F64][LANE_F32] = to_f64_f32_kernel,
    [OP_TO_F64][LANE_F64] = to_f64_f64_kernel,
    [OP_WRAP_UINT8][LANE_I32] = wrap_uint8_i32_kernel,
    [OP_WRAP_INT8][LANE_I32] = wrap_int8_i32_kernel,
    [OP_WRAP_UINT16][LANE_I32] = wrap_uint16_i32_kernel,
    [OP_WRAP_INT16][LANE_I32] = wrap_int16_i32_kernel,
    [OP_WRAP_UINT32][LANE_I64] = wrap_uint32_i64_kernel,
    [OP_ROUND_HALF][LANE_F32] = round_half_f32_kernel,
    [OP_ROUND_BFLOAT][LANE_F32] = round_bfloat_f32_kernel,
};

static Kernel *find(ScalarOp op, Lane lane)
{
    return kernels[op][lane];
}

const KernelTable ISA_NAME(kernel_table) = {find};

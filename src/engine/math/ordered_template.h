/* Template: what every real lane does alike. T is its type and R(name) adds its suffix. */

static inline bool R(eq)(T a, T b)
{
    return a == b;
}

static inline bool R(ne)(T a, T b)
{
    return a != b;
}

static inline bool R(lt)(T a, T b)
{
    return a < b;
}

static inline bool R(le)(T a, T b)
{
    return a <= b;
}

static inline T R(where)(bool condition, T a, T b)
{
    return condition ? a : b;
}

static inline bool R(to_bool)(T x)
{
    return x != 0;
}

static inline float R(to_f32)(T x)
{
    return (float)x;
}

static inline double R(to_f64)(T x)
{
    return (double)x;
}

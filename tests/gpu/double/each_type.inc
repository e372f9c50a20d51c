/* Includes TYPED_TEMPLATE for the S, D, C and Z forms of the libraries' functions. */

#define NAMED(prefix, name) prefix##S##name
#define ELEMENT float
#define PART float
#define TYPE CUDA_R_32F
#include TYPED_TEMPLATE
#undef NAMED
#undef ELEMENT
#undef TYPE

#define NAMED(prefix, name) prefix##C##name
#define ELEMENT cuComplex
#define TYPE CUDA_C_32F
#include TYPED_TEMPLATE
#undef NAMED
#undef ELEMENT
#undef PART
#undef TYPE

#define NAMED(prefix, name) prefix##D##name
#define ELEMENT double
#define PART double
#define TYPE CUDA_R_64F
#include TYPED_TEMPLATE
#undef NAMED
#undef ELEMENT
#undef TYPE

#define NAMED(prefix, name) prefix##Z##name
#define ELEMENT cuDoubleComplex
#define TYPE CUDA_C_64F
#include TYPED_TEMPLATE

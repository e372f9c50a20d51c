/* Matrix products. */
#pragma once

#define PRODUCT_ROUTINES ROUTINE_MATMUL

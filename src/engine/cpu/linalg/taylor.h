/* The matrix exponential by scaling and squaring, with Taylor's polynomial of degree 18 in five
 * products (Bader, Blanes and Casas, 2019).
 *
 * Each of five terms combines the powers 0, 1, 2, 3 and 6 of the scaled matrix. Then
 *
 *     N = FIRST SECOND + THIRD,    exp(A) = (FOURTH + N) N + FIFTH.
 *
 * The published constants are rearranged so that N has no multiple of the identity in it, which
 * makes exp(0) exact and keeps the digits of a small matrix. */
#pragma once

enum { TAYLOR_FIRST, TAYLOR_SECOND, TAYLOR_THIRD, TAYLOR_FOURTH, TAYLOR_FIFTH, TAYLOR_TERMS };

/* The identity's weight in each term, and those of the four other powers. */
static const double taylor_identity[TAYLOR_TERMS] = {0, 0, 0, -11.148502971774368, 1};
static const double taylor_weights[TAYLOR_TERMS][4] = {
    {-0.10036558103014462, -0.00802924648241157, -0.00089213849804573, 0},
    {0, -0.09233646193671186, -0.016936493900208172, -1.400867981820361e-05},
    {-0.06764045190713819, 0.06759613017704597, 0.029555257042931552, -1.391802575160607e-05},
    {1.680158138789062, 0.05717798464788655, -0.0069821012248805206, 3.349750170860705e-05},
    {0.24591022090110862, 1.3626670832081904, 0.4989210256916943, -0.0006409274300585366},
};

/* The matrix is halved until |A^2| / |A|, |A^3| / |A| and |A^6| are within these. The terms left
 * out, from |A^6|^3 |A| / 19! on, are then less than a rounding of A. Judging by powers spares a
 * matrix that is far from normal the squarings that its own norm would ask for. */
static const double taylor_bounds_64[3] = {3, 4, 1}, taylor_bounds_32[3] = {6, 16, 64};

#define TAYLOR_BOUNDS (BITS == 64 ? taylor_bounds_64 : taylor_bounds_32)

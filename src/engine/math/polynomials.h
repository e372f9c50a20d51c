/* The polynomials of the quick forms. Written by scripts/polynomials.py. */
#pragma once

#include "engine/math/pair.h"

/* exp(x) = 1 + x + x^2 p(x), for p on [-0.35, 0.35]. */
QUICK float exp_tail_f32(float x)
{
    const float terms[] = {5.00000000e-01f, 1.66665360e-01f, 4.16664705e-02f, 8.36742949e-03f,
                           1.39345706e-03f};
    return polynomial_f32(x, terms, 5);
}

/* exp(x) = 1 + x + x^2 p(x), for p on [-0.35, 0.35]. */
QUICK double exp_tail_f64(double x)
{
    const double terms[] = {5.0000000000000067e-01, 1.6666666666666677e-01, 4.1666666666561845e-02,
                            8.3333333333211693e-03, 1.3888888936032084e-03, 1.9841269887766315e-04,
                            2.4801500152602929e-05, 2.7557242173210113e-06, 2.7628018752830490e-07,
                            2.5109860148580679e-08};
    return polynomial_f64(x, terms, 10);
}

/* sinh(x) = x + x^3 p(x^2), for p on [0, 0.1225]. */
QUICK float sinh_tail_f32(float x)
{
    const float terms[] = {1.66666672e-01f, 8.33319314e-03f, 1.99573769e-04f};
    return polynomial_f32(x, terms, 3);
}

/* sinh(x) = x + x^3 p(x^2), for p on [0, 0.1225]. */
QUICK double sinh_tail_f64(double x)
{
    const double terms[] = {1.6666666666666677e-01, 8.3333333333211693e-03, 1.9841269887766315e-04,
                            2.7557242173210113e-06, 2.5109860148580679e-08};
    return polynomial_f64(x, terms, 5);
}

/* cosh(x) = 1 + x^2 p(x^2), for p on [0, 0.1225]. */
QUICK float cosh_tail_f32(float x)
{
    const float terms[] = {5.00000000e-01f, 4.16664481e-02f, 1.39365997e-03f};
    return polynomial_f32(x, terms, 3);
}

/* cosh(x) = 1 + x^2 p(x^2), for p on [0, 0.1225]. */
QUICK double cosh_tail_f64(double x)
{
    const double terms[] = {5.0000000000000144e-01, 4.1666666666500651e-02, 1.3888888951057829e-03,
                            2.4801485590978921e-05, 2.7632887231992739e-07};
    return polynomial_f64(x, terms, 5);
}

/* tanh(x) = x + x^3 p(x^2), for p on [0, 0.36]. */
QUICK float tanh_tail_f32(float x)
{
    const float terms[] = {-3.33332986e-01f, 1.33319393e-01f, -5.37850969e-02f, 2.08001435e-02f,
                           -5.89989685e-03f};
    return polynomial_f32(x, terms, 5);
}

/* tanh(x) = x + x^3 p(x^2), for p on [0, 0.36]. */
QUICK double tanh_tail_f64(double x)
{
    const double terms[] = {
        -3.3333333333333121e-01, 1.3333333333299305e-01,  -5.3968253949192108e-02,
        2.1869488001096362e-02,  -8.8632267664700663e-03, 3.5920373400356470e-03,
        -1.4552153607611440e-03, 5.8718893701750546e-04,  -2.3039882369877310e-04,
        7.9317193430801392e-05,  -1.7180742260461250e-05};
    return polynomial_f64(x, terms, 11);
}

/* atanh(x) = x + x^3 p(x^2), for p on [0, 0.0295]. */
QUICK float atanh_tail_f32(float x)
{
    const float terms[] = {3.33333910e-01f, 1.99884906e-01f, 1.49424955e-01f};
    return polynomial_f32(x, terms, 3);
}

/* atanh(x) = x + x^3 p(x^2), for p on [0, 0.0295]. */
QUICK double atanh_tail_f64(double x)
{
    const double terms[] = {3.3333333333333687e-01, 1.9999999999698723e-01, 1.4285714372998431e-01,
                            1.1111099106538992e-01, 9.0917914266447519e-02, 7.6567881066732638e-02,
                            7.4003655007647676e-02};
    return polynomial_f64(x, terms, 7);
}

/* atanh(x) = x + x^3/3 + x^5 p(x^2), for p on [0, 0.0295]. */
QUICK float atanh_fine_f32(float x)
{
    const float terms[] = {2.00000793e-01f, 1.42732829e-01f, 1.17154069e-01f};
    return polynomial_f32(x, terms, 3);
}

/* atanh(x) = x + x^3/3 + x^5 p(x^2), for p on [0, 0.0295]. */
QUICK double atanh_fine_f64(double x)
{
    const double terms[] = {2.0000000000001206e-01, 1.4285714285016757e-01, 1.1111111265357559e-01,
                            9.0908917426116620e-02, 7.6933979036335073e-02, 6.6279802296983256e-02,
                            6.6020004939959104e-02};
    return polynomial_f64(x, terms, 7);
}

/* atan(x) = x - x^3/3 + x^5 p(-x^2), for p on [-0.25, 0]. */
QUICK double atan_fine_f64(double x)
{
    const double terms[] = {1.9999999999997584e-01, 1.4285714285297318e-01, 1.1111111082383501e-01,
                            9.0909080132492687e-02, 7.6922826358791316e-02, 6.6662798802449755e-02,
                            5.8782318719680100e-02, 5.2322279811378755e-02, 4.5972976679615252e-02,
                            3.7299129792993893e-02, 2.3897504248739831e-02, 8.5104120438362109e-03};
    return polynomial_f64(x, terms, 12);
}

/* sin(x) = x + x^3 p(x^2), for p on [0, 0.6889]. */
QUICK float sin_tail_f32(float x)
{
    const float terms[] = {-1.66666493e-01f, 8.33184924e-03f, -1.94754059e-04f};
    return polynomial_f32(x, terms, 3);
}

/* sin(x) = x + x^3 p(x^2), for p on [0, 0.6889]. */
QUICK double sin_tail_f64(double x)
{
    const double terms[] = {-1.6666666666666596e-01, 8.3333333333138557e-03,
                            -1.9841269823152416e-04, 2.7557311445322099e-06,
                            -2.5050415850994189e-08, 1.5877500778422896e-10};
    return polynomial_f64(x, terms, 6);
}

/* cos(x) = 1 + x^2 p(x^2), for p on [0, 0.6889]. */
QUICK float cos_tail_f32(float x)
{
    const float terms[] = {-5.00000000e-01f, 4.16666381e-02f, -1.38869556e-03f, 2.43929589e-05f};
    return polynomial_f32(x, terms, 4);
}

/* cos(x) = 1 + x^2 p(x^2), for p on [0, 0.6889]. */
QUICK double cos_tail_f64(double x)
{
    const double terms[] = {-5.0000000000000000e-01, 4.1666666666666533e-02,
                            -1.3888888888862749e-03, 2.4801587282523592e-05,
                            -2.7557312386311903e-07, 2.0875462314717208e-09,
                            -1.1346471051111345e-11};
    return polynomial_f64(x, terms, 7);
}

/* sinc(x) = 1 + x^2 p(x^2), for p on [0, 0.25]. */
QUICK float sinc_tail_f32(float x)
{
    const float terms[] = {-1.64493346e+00f, 8.11718702e-01f, -1.90462887e-01f, 2.47568637e-02f};
    return polynomial_f32(x, terms, 4);
}

/* sinc(x) = 1 + x^2 p(x^2), for p on [0, 0.25]. */
QUICK double sinc_tail_f64(double x)
{
    const double terms[] = {-1.6449340668482264e+00, 8.1174242528334672e-01,
                            -1.9075182412170469e-01, 2.6147847808525589e-02,
                            -2.3460809189918093e-03, 1.4842794604725442e-04,
                            -6.9723445793590956e-06, 2.4526425771257155e-07};
    return polynomial_f64(x, terms, 8);
}

/* atan(x) = x + x^3 p(x^2), for p on [0, 0.25]. */
QUICK float atan_tail_f32(float x)
{
    const float terms[] = {-3.33332300e-01f, 1.99940845e-01f, -1.41734555e-01f, 1.01530984e-01f,
                           -5.12179621e-02f};
    return polynomial_f32(x, terms, 5);
}

/* atan(x) = x + x^3 p(x^2), for p on [0, 0.25]. */
QUICK double atan_tail_f64(double x)
{
    const double terms[] = {
        -3.3333333333332965e-01, 1.9999999999899948e-01,  -1.4285714276162009e-01,
        1.1111110651424826e-01,  -9.0908960656460175e-02, 7.6920714189883985e-02,
        -6.6637876316577013e-02, 5.8581569374321033e-02,  -5.1214244550844570e-02,
        4.1849904597902145e-02,  -2.7412249848442764e-02, 1.0101927317969262e-02};
    return polynomial_f64(x, terms, 12);
}

/* asin(x) = x + x^3 p(x^2), for p on [0, 0.25]. */
QUICK float asin_tail_f32(float x)
{
    const float terms[] = {1.66667536e-01f, 7.49527663e-02f, 4.54714522e-02f, 2.41787955e-02f,
                           4.21625003e-02f};
    return polynomial_f32(x, terms, 5);
}

/* asin(x) = x + x^3 p(x^2), for p on [0, 0.25]. */
QUICK double asin_tail_f64(double x)
{
    const double terms[] = {
        1.6666666666665406e-01, 7.5000000003351011e-02,  4.4642856831058148e-02,
        3.0381958996922080e-02, 2.2371761811312701e-02,  1.7359644248841760e-02,
        1.3885856581683516e-02, 1.2165040900532140e-02,  6.5462356438232743e-03,
        1.9478022070293002e-02, -1.6145358394133603e-02, 3.1858337088915840e-02};
    return polynomial_f64(x, terms, 12);
}

/* erf(x) = x + x p(x^2), for p on [0, 1]. */
QUICK float erf_near_f32(float x)
{
    const float terms[] = {1.28379166e-01f, -3.76126289e-01f, 1.12836182e-01f, -2.68551242e-02f,
                           5.19072590e-03f, -8.03065428e-04f, 7.91990169e-05f};
    return polynomial_f32(x, terms, 7);
}

/* erf(x) = x + x p(x^2), for p on [0, 1]. */
QUICK double erf_near_f64(double x)
{
    const double terms[] = {
        1.2837916709551256e-01,  -3.7612638903183471e-01, 1.1283791670943219e-01,
        -2.6866170643026575e-02, 5.2239776057290289e-03,  -8.5483259196511400e-04,
        1.2055293465215020e-04,  -1.4924712509522804e-05, 1.6447154868122808e-06,
        -1.6206608356867929e-07, 1.3712628814674872e-08,  -7.7830720472567541e-10};
    return polynomial_f64(x, terms, 12);
}

/* erfc(1 + x) = exp(p(x)), for p on [0, 3]. */
QUICK float erf_far_f32(float x)
{
    const float terms[] = {-1.84960556e+00f, -2.63895988e+00f, -8.43217373e-01f,
                           -4.10513245e-02f, 9.05324332e-03f,  -1.16032152e-03f};
    return polynomial_f32(x, terms, 6);
}

/* erfc(1 + x) = exp(p(x)), for p on [0, 5]. */
QUICK double erf_far_f64(double x)
{
    const double terms[] = {
        -1.8496055099332482e+00, -2.6389675142347810e+00, -8.4310725635926465e-01,
        -4.1561098026940579e-02, 1.0033825191798334e-02,  -1.9779012675000072e-03,
        2.3731656731880178e-04,  2.6296112038726018e-05,  -2.7198768248206360e-05,
        9.6713107953485646e-06,  -2.1320383690842724e-06, 2.0497697575646158e-07,
        5.7885510508408308e-08,  -3.3331900600184357e-08, 8.5007248079309741e-09,
        -1.3156454027335417e-09, 1.1894621842058206e-10,  -4.8468251546511500e-12};
    return polynomial_f64(x, terms, 18);
}

/* (1 + 2x) exp(x^2) erfc(x) = 1 + q p(2q - 1), q = x / (x + 3), for p on [-1, 0.55]. */
QUICK float erfc_excess_f32(float x)
{
    const float terms[] = {5.06016135e-01f,  -7.77258396e-01f, 6.82133019e-01f, -4.22840625e-01f,
                           1.84304118e-01f,  -4.77075130e-02f, 9.32320327e-05f, 5.01679862e-03f,
                           -9.94489645e-04f, -5.20293193e-04f};
    return polynomial_f32(x, terms, 10);
}

/* (1 + 2x) exp(x^2) erfc(x) = 1 + q p(2q - 1), q = x / (x + 3), for p on [-1, 0.81]. */
QUICK double erfc_excess_f64(double x)
{
    const double terms[] = {
        5.0601611653945933e-01,  -7.7725832878862144e-01, 6.8213374008171468e-01,
        -4.2284342267622316e-01, 1.8429609584589263e-01,  -4.7680041156784606e-02,
        1.3901131307489549e-04,  4.9197722983359091e-03,  -1.1423915062894394e-03,
        -4.1727282948887044e-04, 2.0695274663168247e-04,  4.3244671801436158e-05,
        -3.3343793962754458e-05, -6.8522295980269579e-06, 5.3846502806419514e-06,
        1.5468341273868429e-06,  -8.2703180517148611e-07, -3.8352660846563045e-07,
        9.7242366480555694e-08,  8.2144485910207229e-08,  -1.2189513464481223e-09,
        -1.0560173785820898e-08, -1.9736934190447412e-09};
    return polynomial_f64(x, terms, 23);
}

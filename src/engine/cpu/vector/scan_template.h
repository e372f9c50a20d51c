/* The scans of one dtype. The includer defines NAME(name), Element, Total (what it accumulates in)
 * and what is wanted: ARITHMETIC, and for extremes IS_NAN(value). */

SPECIALISED Total NAME(combine)(Total total, Total next, Scan scan)
{
#ifdef IS_NAN
    if (scan == SCAN_MAX)
        return next >= total || IS_NAN(next) ? next : total;
    if (scan == SCAN_MIN)
        return next <= total || IS_NAN(next) ? next : total;
#endif
    return scan == SCAN_SUM ? total + next : total * next;
}

SPECIALISED void NAME(scan_columns)(const Element *source, Element *target, int64_t length,
                                    int64_t stride, int columns, Total *totals, Scan scan)
{
    for (int column = 0; column < columns; column++)
        totals[column] = target[column] = source[column];
    for (int64_t row = 1; row < length; row++) {
        source += stride;
        target += stride;
#pragma GCC ivdep
        for (int column = 0; column < columns; column++) {
            totals[column] = NAME(combine)(totals[column], source[column], scan);
            target[column] = (Element)totals[column];
        }
    }
}

/* A few totals stay in registers, where the next step need not wait for a store. */
SPECIALISED void NAME(scan)(const void *source, void *target, int64_t length, int64_t stride,
                            int columns, Scan scan)
{
    Total few[4], many[SCAN_COLUMNS];
    switch (columns) {
    case 1: NAME(scan_columns)(source, target, length, stride, 1, few, scan); break;
    case 2: NAME(scan_columns)(source, target, length, stride, 2, few, scan); break;
    case 3: NAME(scan_columns)(source, target, length, stride, 3, few, scan); break;
    case 4: NAME(scan_columns)(source, target, length, stride, 4, few, scan); break;
    default: NAME(scan_columns)(source, target, length, stride, columns, many, scan); break;
    }
}

#ifdef ARITHMETIC
static void NAME(sum)(const void *source, void *target, int64_t length, int64_t stride, int columns)
{
    NAME(scan)(source, target, length, stride, columns, SCAN_SUM);
}

static void NAME(prod)(const void *source, void *target, int64_t length, int64_t stride,
                       int columns)
{
    NAME(scan)(source, target, length, stride, columns, SCAN_PROD);
}
#endif

#ifdef IS_NAN
static void NAME(max)(const void *source, void *target, int64_t length, int64_t stride, int columns)
{
    NAME(scan)(source, target, length, stride, columns, SCAN_MAX);
}

static void NAME(min)(const void *source, void *target, int64_t length, int64_t stride, int columns)
{
    NAME(scan)(source, target, length, stride, columns, SCAN_MIN);
}
#endif

#undef NAME
#undef Element
#undef Total
#undef ARITHMETIC
#undef IS_NAN

/* The scans of one dtype. The includer defines NAME(name), Element, Total (what it accumulates in)
 * and what is wanted: ARITHMETIC, and for extremes IS_NAN(value). */

ALWAYS_INLINE Total NAME(combine)(Total total, Total next, Scan scan)
{
#ifdef IS_NAN
    if (scan == SCAN_MAX)
        return next >= total || IS_NAN(next) ? next : total;
    if (scan == SCAN_MIN)
        return next <= total || IS_NAN(next) ? next : total;
#endif
    return scan == SCAN_SUM ? total + next : total * next;
}

ALWAYS_INLINE void NAME(scan_lines)(const Band *band, int first, int lines, int64_t spacing,
                                    Total *totals, Scan scan)
{
    const Element *source = (const Element *)band->source + first * band->spacing;
    Element *target = (Element *)band->target + first * band->spacing;
    int64_t length = band->length, stride = band->stride;
    for (int line = 0; line < lines; line++)
        totals[line] = target[line * spacing] = source[line * spacing];
    for (int64_t step = 1; step < length; step++) {
        source += stride;
        target += stride;
#pragma GCC ivdep
        for (int line = 0; line < lines; line++) {
            totals[line] = NAME(combine)(totals[line], source[line * spacing], scan);
            target[line * spacing] = (Element)totals[line];
        }
    }
}

/* A few totals stay in registers, where the next step need not wait for a store. */
ALWAYS_INLINE void NAME(scan)(const Band *band, Scan scan)
{
    Total few[FEW_LINES], many[MOST_LINES];
    if (band->spacing == 1 && band->lines > FEW_LINES) {
        NAME(scan_lines)(band, 0, band->lines, 1, many, scan);
        return;
    }
    for (int first = 0; first < band->lines; first += FEW_LINES) {
        switch (band->lines - first) {
        case 1: NAME(scan_lines)(band, first, 1, 1, few, scan); break;
        case 2: NAME(scan_lines)(band, first, 2, band->spacing, few, scan); break;
        case 3: NAME(scan_lines)(band, first, 3, band->spacing, few, scan); break;
        default: NAME(scan_lines)(band, first, FEW_LINES, band->spacing, few, scan); break;
        }
    }
}

#ifdef ARITHMETIC
static void NAME(sum)(const Band *band)
{
    NAME(scan)(band, SCAN_SUM);
}

static void NAME(prod)(const Band *band)
{
    NAME(scan)(band, SCAN_PROD);
}
#endif

#ifdef IS_NAN
static void NAME(max)(const Band *band)
{
    NAME(scan)(band, SCAN_MAX);
}

static void NAME(min)(const Band *band)
{
    NAME(scan)(band, SCAN_MIN);
}
#endif

#undef NAME
#undef Element
#undef Total
#undef ARITHMETIC
#undef IS_NAN

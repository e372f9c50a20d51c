#include "repl/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 4096 };

typedef enum Flag {
    FLAG_TEXT,
    FLAG_FILE,
    FLAG_INTERACTIVE,
    FLAG_STRING,
    FLAG_OUTPUT,
    FLAG_FROM,
    FLAG_TO,
    FLAG_EACH,
    FLAG_BEGIN,
    FLAG_END,
    FLAG_PRECISION,
    FLAG_DEVICE,
    FLAG_THREADS,
    FLAG_SEED,
    FLAG_DTYPE,
    FLAG_MEMORY,
    FLAG_NO_FUSE,
    FLAG_QUIET,
    FLAG_NO_INIT,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT,
} Flag;

/* A value that starts with '[' may be left out, and so must be attached with '='. */
static const struct {
    const char *name, *value, *meaning, *alias;
} flags[FLAG_COUNT] = {
    [FLAG_TEXT] = {"-e", " TEXT", "run TEXT; -e and -f may be repeated and run in order"},
    [FLAG_FILE] = {"-f", " FILE", "run the script FILE"},
    [FLAG_INTERACTIVE] = {"-i", nullptr, "enter the REPL afterwards"},
    [FLAG_STRING] = {"--arg", " NAME TEXT", "bind NAME to the string TEXT"},
    [FLAG_OUTPUT] = {"-o", " FILE", "write the last expression's value to FILE"},
    [FLAG_FROM] = {"--from", " FORMAT", "the format of the variable stdin"},
    [FLAG_TO] = {"--to", " FORMAT", "the format of the output"},
    [FLAG_EACH] = {"--each", "[=N]", "run for each row, or each N rows, of standard input"},
    [FLAG_BEGIN] = {"--begin", " TEXT", "run TEXT before the first row"},
    [FLAG_END] = {"--end", " TEXT", "run TEXT after the last row"},
    [FLAG_PRECISION] = {"--precision", " N", "print floats with N significant digits", "-p"},
    [FLAG_DEVICE] = {"--device", " DEVICE", "cpu (the default), cuda or cuda:N"},
    [FLAG_THREADS] = {"--threads", " N", "use N threads at most"},
    [FLAG_SEED] = {"--seed", " N", "seed the random numbers"},
    [FLAG_DTYPE] = {"--default-dtype", " D", "float64 (the default), float32, float16, bfloat16"},
    [FLAG_MEMORY] = {"--max-memory", " SIZE", "limit tensors to SIZE bytes; takes K, M, G, T"},
    [FLAG_NO_FUSE] = {"--no-fuse", nullptr, "run one operation at a time"},
    [FLAG_QUIET] = {"-q", nullptr, "start the REPL without its banner"},
    [FLAG_NO_INIT] = {"--no-init", nullptr, "start the REPL without the start-up file"},
    [FLAG_HELP] = {"--help", nullptr, "print this text"},
    [FLAG_VERSION] = {"--version", nullptr, "print the version"},
};

typedef struct CommandLine {
    Options *options;
    char **next;
    const char *flag; /* as it was typed */
    bool answered;    /* --help or --version has been printed */
} CommandLine;

PRINTF_LIKE(1) static bool refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("tcalc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'tcalc --help'.\n", stderr);
    va_end(arguments);
    return false;
}

static void print_usage(void)
{
    puts("Usage: tcalc [OPTION]... [PROGRAM | FILE.tc] [NAME=VALUE]...\n"
         "Calculate with real and complex tensors. With no program, start the REPL on a\n"
         "terminal, or else run the program on standard input. NAME=VALUE binds a number,\n"
         "or the contents of a file.\n");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const char *alias = flags[flag].alias, *value = flags[flag].value;
        int width = printf("  %s%s%s%s", alias ? alias : "", alias ? ", " : "", flags[flag].name,
                           value ? value : "");
        printf("%*s%s\n", 23 - width, "", flags[flag].meaning);
    }
    int column = printf("\nFormats: pretty");
    for (int index = 0; files_format_name(index); index++) {
        if (column > 68)
            column = printf("\n        ");
        column += printf(" %s", files_format_name(index));
    }
    puts("\n\nExamples:\n"
         "  tcalc 'sqrt(-4)'\n"
         "  seq 100 | tcalc 'mean(stdin)'\n"
         "  tcalc 'a @ b' a=left.npy b=right.csv -o product.npy\n"
         "  tcalc 'help(\"fft\")'\n\n"
         "The manual pages are tcalc(1) and tcalc-language(7).");
}

static bool add_item(Options *options, ItemKind kind, const char *name, const char *text)
{
    options->items[options->item_count++] = (Item){kind, name, text};
    return true;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

static bool read_count(const CommandLine *line, const char *text, uint64_t least, uint64_t most,
                       uint64_t *count)
{
    Number number;
    if (number_parse(text, strchr(text, '\0'), &number)) {
        if (number.category == CATEGORY_FLOATING && fabs(number.real) < 0x1p53)
            if (number.real == floor(number.real))
                number = number_integer((int64_t)number.real);
        if (number_is_exact(number) && number.integer >= least && number.integer <= most) {
            *count = (uint64_t)number.integer;
            return true;
        }
    }
    return refuse("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", line->flag,
                  least, most, text);
}

static bool read_size(const char *text, size_t *size)
{
    static const char units[] = "KMGT";
    double bytes = 0;
    const char *end = number_scan_float(text, strchr(text, '\0'), &bytes);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : nullptr;
    if (unit) {
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
        end++;
    }
    if ((*end && strcmp(end, "B") != 0 && strcmp(end, "iB") != 0) ||
        !(bytes >= 1 && bytes < 0x1p63))
        return refuse("--max-memory needs a size such as 512M or 8G, not '%s'", text);
    *size = (size_t)bytes;
    return true;
}

static bool read_format(const CommandLine *line, const char *text, const char **format)
{
    *format = text;
    return files_know_format(text) || (format == &line->options->to && !strcmp(text, "pretty")) ||
           refuse("%s: there is no format '%s'", line->flag, text);
}

static bool read_string_binding(CommandLine *line, const char *name)
{
    if (!*line->next)
        return refuse("--arg needs NAME TEXT");
    if (!*name || name[name_length(name)])
        return refuse("--arg: '%s' cannot be the name of a variable", name);
    return add_item(line->options, ITEM_STRING, name, *line->next++);
}

static bool apply_value(CommandLine *line, Flag flag, const char *value)
{
    Options *options = line->options;
    uint64_t count = 0;
    bool valid = true;
    switch (flag) {
    case FLAG_TEXT: return add_item(options, ITEM_TEXT, nullptr, value);
    case FLAG_FILE: return add_item(options, ITEM_FILE, nullptr, value);
    case FLAG_BEGIN: return add_item(options, ITEM_BEGIN, nullptr, value);
    case FLAG_END: return add_item(options, ITEM_END, nullptr, value);
    case FLAG_STRING: return read_string_binding(line, value);
    case FLAG_FROM: return read_format(line, value, &options->from);
    case FLAG_TO: return read_format(line, value, &options->to);
    case FLAG_MEMORY: return read_size(value, &options->memory_limit);
    case FLAG_OUTPUT:
        valid = !options->output || refuse("-o may be given only once");
        options->output = value;
        return valid;
    case FLAG_EACH:
        valid = read_count(line, value, 1, INT64_MAX, &count);
        options->each = true;
        options->block_rows = (int64_t)count;
        return valid;
    case FLAG_PRECISION:
        valid = read_count(line, value, 1, MAX_PRECISION, &count);
        options->precision = (int)count;
        return valid;
    case FLAG_THREADS:
        valid = read_count(line, value, 1, MAX_THREADS, &count);
        options->threads = (int)count;
        return valid;
    case FLAG_SEED:
        options->seeded = true;
        return read_count(line, value, 0, UINT64_MAX, &options->seed);
    case FLAG_DEVICE:
        return device_parse(value, &options->device) ||
               refuse("--device needs cpu, cuda or cuda:N, not '%s'", value);
    case FLAG_DTYPE:
        options->default_dtype = dtype_find(value);
        return (options->default_dtype != DTYPE_NONE &&
                dtype_category(options->default_dtype) == CATEGORY_FLOATING) ||
               refuse("--default-dtype needs a floating dtype, not '%s'", value);
    default: return refuse("%s takes no value", line->flag);
    }
}

static bool apply_switch(CommandLine *line, Flag flag)
{
    Options *options = line->options;
    switch (flag) {
    case FLAG_INTERACTIVE: return options->interactive = true;
    case FLAG_EACH: return options->each = true;
    case FLAG_NO_FUSE: return options->no_fuse = true;
    case FLAG_QUIET: return options->quiet = true;
    case FLAG_NO_INIT: return options->no_init = true;
    case FLAG_HELP: print_usage(); return line->answered = true;
    case FLAG_VERSION: puts("tcalc " TCALC_VERSION); return line->answered = true;
    default: return refuse("%s needs%s", line->flag, flags[flag].value);
    }
}

static Flag find_flag(const char *name)
{
    Flag flag = 0;
    while (flag < FLAG_COUNT && strcmp(name, flags[flag].name) != 0 &&
           !(flags[flag].alias && !strcmp(name, flags[flag].alias)))
        flag++;
    return flag;
}

static bool is_long_option(const char *argument)
{
    return !strncmp(argument, "--", 2) && isalpha((unsigned char)argument[2]);
}

static bool read_option(CommandLine *line, char *argument)
{
    char *value = strchr(argument, '=');
    if (value)
        *value++ = '\0';
    Flag flag = find_flag(argument);
    if (flag == FLAG_COUNT)
        return refuse("there is no option %s", argument);
    line->flag = argument;
    if (!value && flags[flag].value && flags[flag].value[0] != '[' && *line->next)
        value = *line->next++;
    return value ? apply_value(line, flag, value) : apply_switch(line, flag);
}

static bool names_script(const char *operand)
{
    const char *extension = strrchr(operand, '.');
    return !strcmp(operand, "-") || (extension && !strcmp(extension, ".tc"));
}

static bool read_operand(Options *options, char *operand)
{
    if (!options->interactive && !options_last_program(options))
        return add_item(options, names_script(operand) ? ITEM_FILE : ITEM_TEXT, nullptr, operand);
    size_t length = name_length(operand);
    if (length == 0 || operand[length] != '=')
        return refuse("'%s' is not NAME=VALUE (%s)", operand,
                      names_script(operand)
                          ? "give a script with -f"
                          : "quote a program as one argument, or give it with -e");
    operand[length] = '\0';
    return add_item(options, ITEM_VALUE, operand, operand + length + 1);
}

static void supply_program(Options *options)
{
    if (options->interactive || options->each || options_last_program(options))
        return;
    if (isatty(STDIN_FILENO))
        options->interactive = true;
    else
        add_item(options, ITEM_FILE, nullptr, "-");
}

static bool check_combination(const Options *options)
{
    bool has_program = options_last_program(options), has_end = false;
    for (int index = 0; index < options->item_count; index++) {
        const Item *item = &options->items[index];
        if ((item->kind == ITEM_BEGIN || item->kind == ITEM_END) && !options->each)
            return refuse("--begin and --end need --each");
        if (item_is_input(item) && options->each)
            return refuse("--each reads its data from standard input, so the program cannot");
        has_end |= item->kind == ITEM_END;
    }
    if (options->each && !has_program && !has_end)
        return refuse("--each needs a program");
    if (options->output && options->interactive && !has_program)
        return refuse("-o needs a program; in the REPL, call save()");
    if (options->output && options->to && !strcmp(options->to, "pretty"))
        return refuse("-o cannot write the format pretty, which leaves values out");
    return true;
}

/* Operands wait for the last option, since -e, -f or -i anywhere changes what the first one is.
 * They are gathered at the front of argv, over arguments that have been read. */
static bool read_arguments(CommandLine *line)
{
    char **operands = line->next, **operands_end = operands;
    for (bool options_ended = false; *line->next && !line->answered;) {
        char *argument = *line->next++;
        if (!options_ended && !strcmp(argument, "--"))
            options_ended = true;
        else if (options_ended || (!is_long_option(argument) && find_flag(argument) == FLAG_COUNT))
            *operands_end++ = argument;
        else if (!read_option(line, argument))
            return false;
    }
    if (line->answered)
        return true;
    for (; operands < operands_end; operands++)
        if (!read_operand(line->options, *operands))
            return false;
    supply_program(line->options);
    return check_combination(line->options);
}

bool options_parse(Options *options, int argc, char **argv, int *status)
{
    *options = (Options){.items = calloc(argc + 1, sizeof(Item)), .default_dtype = DTYPE_FLOAT64};
    if (!options->items) {
        fputs("tcalc: error: out of memory\n", stderr);
        *status = STATUS_ERROR;
        return false;
    }
    CommandLine line = {options, argv + (argc > 0)};

    /* As a program, -h would need another argument to give h a value. */
    bool asks_for_help = argc == 2 && !strcmp(argv[1], "-h");
    bool valid = asks_for_help ? apply_switch(&line, FLAG_HELP) : read_arguments(&line);
    *status = valid ? STATUS_OK : STATUS_USAGE;
    if (line.answered && (fflush(stdout) != 0 || ferror(stdout))) {
        perror("tcalc: error: cannot write to standard output");
        *status = STATUS_ERROR;
    }
    return valid && !line.answered;
}

void options_free(Options *options)
{
    free(options->items);
}

const Item *options_last_program(const Options *options)
{
    for (int index = options->item_count - 1; index >= 0; index--)
        if (item_is_program(&options->items[index]))
            return &options->items[index];
    return nullptr;
}

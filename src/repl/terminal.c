#include "repl/terminal.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { LARGEST_WINDOW = 2000, WIDEST_PARAGRAPH = 100 };

static int extent(long measured, const char *variable, int usual)
{
    const char *text = getenv(variable);
    if (measured <= 0 && text)
        measured = strtol(text, nullptr, 10);
    return measured <= 0 ? usual : measured > LARGEST_WINDOW ? LARGEST_WINDOW : (int)measured;
}

TerminalSize terminal_size(void)
{
    struct winsize window = {};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return (TerminalSize){extent(window.ws_col, "COLUMNS", 80), extent(window.ws_row, "LINES", 24)};
}

bool terminal_is_capable(int descriptor)
{
    const char *name = getenv("TERM");
    return name && *name && strcmp(name, "dumb") != 0 && isatty(descriptor);
}

bool terminal_has_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_capable(descriptor);
}

Styles terminal_styles(void)
{
    if (terminal_has_colour(STDOUT_FILENO))
        return (Styles){"\033[1m", "\033[2m", "\033[36m", "\033[0m"};
    return (Styles){"", "", "", ""};
}

int terminal_put(FILE *output, const char *text, int room)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), before = uselocale(unicode);
    int used = 0;
    while (*text) {
        wchar_t character;
        int size = (int)mbrtowc(&character, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){});
        int width = size > 0 ? wcwidth(character) : -1;
        if (used + abs(width) > room)
            break;
        if (output)
            fprintf(output, "%.*s", width < 0 ? 1 : size, width < 0 ? "?" : text);
        used += abs(width);
        text += size > 0 ? size : 1;
    }
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return used;
}

int terminal_wrap(const char *text, size_t length, int column, int indent)
{
    int columns = terminal_size().columns;
    int limit = columns < WIDEST_PARAGRAPH ? columns : WIDEST_PARAGRAPH;
    for (const char *end = text + length; text < end; text++) {
        int word = 0;
        while (text + word < end && text[word] != ' ' && text[word] != '\n')
            word++;
        if (word == 0)
            continue;
        if (column > indent && column + 1 + word >= limit) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column > indent ? 1 : indent - column, "", word, text);
        text += word - 1;
    }
    return column;
}

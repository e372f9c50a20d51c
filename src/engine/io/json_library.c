#include "engine/io/json_library.h"

Jansson jansson;

bool jansson_open(Context *context)
{
    static Library library = {"libjansson.so.4", "libjansson4", JANSSON_FUNCTIONS(LIBRARY_SYMBOL),
                              &jansson, false};
    return library_open(context, &library);
}

json_t *jansson_read(Input *input, size_t size)
{
    if (!jansson_open(input->context))
        return nullptr;
    json_error_t error;
    json_t *root = jansson.json_loadb(input->next, size, JSON_REJECT_DUPLICATES, &error);
    input->next += size;
    if (json_is_object(root))
        return root;
    if (!root)
        input_fail_at(input, error.line, error.column, "the header is not valid JSON: %s",
                      error.text);
    else
        input_fail(input, "the header is not a JSON object");
    jansson.json_delete(root);
    return nullptr;
}

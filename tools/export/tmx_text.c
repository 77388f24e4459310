/* Attributes and properties in TMX. */
#include "export.h"

#include <stdlib.h>
#include <string.h>

/* What XML cannot hold, even as a reference, becomes U+FFFD. */
void tmx_attribute(cli_output *output, const char *key, const char *text)
{
    cli_print(output, " %s=\"", key);
    for (const char *at = text; *at; at++) {
        bool is_noncharacter = !strncmp(at, "\xEF\xBF\xBE", 3) || !strncmp(at, "\xEF\xBF\xBF", 3);
        if (strchr("\"&<>\t\r\n", *at))
            cli_print(output, "&#%d;", *at);
        else if ((unsigned char)*at < ' ' || is_noncharacter)
            cli_print(output, "\xEF\xBF\xBD");
        else
            cli_write(output, at, 1);
        at += is_noncharacter ? 2 : 0;
    }
    cli_write(output, "\"", 1);
}

static void write_property(cli_output *output, const char *name, json_t *value, int indent)
{
    cli_print(output, "%*s<property", indent, "");
    tmx_attribute(output, "name", name);
    if (json_is_string(value))
        tmx_attribute(output, "value", json_string_value(value));
    else {
        json_int_t whole = json_integer_value(value);
        bool is_int = json_is_integer(value) && whole >= INT32_MIN && whole <= INT32_MAX;
        char *text = export_text(json_incref(value), 15);
        cli_print(output, " type=\"%s\" value=\"%s\"",
                  json_is_boolean(value) ? "bool"
                  : is_int               ? "int"
                                         : "float",
                  text);
        free(text);
    }
    cli_print(output, "/>\n");
}

void tmx_properties(cli_output *output, json_t *properties, int indent)
{
    if (json_object_size(properties)) {
        cli_print(output, "%*s<properties>\n", indent, "");
        for (void *at = json_object_iter(properties); at;
             at = json_object_iter_next(properties, at))
            write_property(output, json_object_iter_key(at), json_object_iter_value(at),
                           indent + 1);
        cli_print(output, "%*s</properties>\n", indent, "");
    }
    json_decref(properties);
}

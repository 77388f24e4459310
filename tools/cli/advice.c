/* What to type next. The library's messages are for games too, so they say nothing of the tools. */
#include "internal.h"

#include <string.h>

static const struct {
    const char *phrase, *advice;
} cures[] = {
    {"schema 1 would lose", "--lossy allows that"},
    {"it does not start with CMAP", "cm-gen makes a map from a YAML or JSON dump"},
    {"is a map, not a template", "-m names the map"},
    {"unknown kind of commit", "cm-commit --help kinds lists them"},
    {"a commit needs a 'kind'", "cm-commit --help kinds lists them"},
    {"unknown material '", "cm-dump --catalog lists them"},
    {"there is no spec for", "--specs DIR loads them"},
    {"to stand it on top", "the options are --replace and --y"},
    {"or set 'replace'", "the option is --replace"},
    {"there may be another way",
     "cm-path --unit LABEL --to PLACE --allowance LENGTH --as TEAM --emit looks for one"},
    {"expected a place of a range", "cm-path --range --json writes them"},
    {"another answer in JSON", "cm-path --json, cm-los --json and cm-aim write them"},
    {"it has no answers", "did the command that wrote it fail?"},
};

const char *cli_advice(const char *message)
{
    for (size_t i = 0; i < sizeof cures / sizeof *cures && !strstr(message, "did you mean"); i++)
        if (strstr(message, cures[i].phrase))
            return cures[i].advice;
    return NULL;
}

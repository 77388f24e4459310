/* What the writer and the reader of dumps agree on. colmap-dump(5) gives the layout. */
#ifndef TEXT_DUMP_H
#define TEXT_DUMP_H

enum {
    DUMP_VERSION = 1
};

/* Comments round a YAML dump, since YAML that is cut at a line is still YAML. Other programs pass
 * over them, and one that rewrites the dump drops both. */
#define DUMP_CLOSING "# end of dump"
#define DUMP_OPENING "# whole only with its line \"" DUMP_CLOSING "\""

#endif

#include "text/document.h"
#include "text/write.h"

cm_status cm_text_to_json(const char *text, size_t size, const char *name, cm_sink sink,
                          cm_error *error)
{
    document *document;
    const node *root;
    TRY(document_open(text, size, name, &document, error));
    cm_status status = document_only(document, &root, error);
    if (status == CM_OK) {
        writer writer;
        writer_start(&writer, sink, false);
        write_node(&writer, NULL, root);
        status = out_finish(&writer.out, error);
    }
    document_close(document);
    return status;
}

#include "commit/walk.h"

static cm_status walk_form(const form *form, const void *value, commit_visitor *visit,
                           void *context);

static cm_status walk_field(const field *field, const void *value, commit_visitor *visit,
                            void *context)
{
    if (field->type == FIELD_CUSTOM && field->custom == &commit_field)
        return visit_commits(value, visit, context);
    if (field->type == FIELD_STRUCT)
        return walk_form(field->form, value, visit, context);
    if (field->type == FIELD_LIST) {
        any_list list = list_of(value);
        for (size_t i = 0; i < list.count; i++)
            TRY(walk_field(field->item, list_item(field, &list, i), visit, context));
    }
    return CM_OK;
}

static cm_status walk_form(const form *form, const void *value, commit_visitor *visit,
                           void *context)
{
    for (const field *field = form->fields; field < form->fields + form->count; field++)
        TRY(walk_field(field, field_in(field, value), visit, context));
    return CM_OK;
}

cm_status visit_commits(const commit *root, commit_visitor *visit, void *context)
{
    if (!root->kind) /* an optional commit that was left out */
        return CM_OK;
    TRY(visit(context, root));
    return walk_form(root->kind->form, root->arguments, visit, context);
}

#include "world/settle.h"
#include "world/breach.h"
#include "world/collapse.h"
#include "world/fire.h"
#include "world/settle_fixtures.h"
#include "world/settle_tokens.h"

cm_status edit_settle(edit *edit)
{
    TRY(refuse_collisions(edit));
    TRY(collapse_after(edit));
    TRY(refit_doors(edit));
    TRY(cut_links(edit));
    TRY(settle_tokens(edit));
    TRY(smother_flames(edit));
    TRY(breach_walls(edit));
    return edit_close_step(edit);
}

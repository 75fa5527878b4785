/* gpucheck history: what the hooks found and did on this node. */
#include "cli/commands.h"
#include "cli/output.h"
#include "report/style.h"
#include "slurm/history.h"
#include "slurm/history_text.h"

int command_history(const struct invocation *call)
{
    json_t *history = history_read(call->config, call->error);
    if (call->error->text[0]) {
        json_decref(history);
        return -1;
    }
    history_add_warnings(history, call->config, history_now_s());
    bool growing = json_array_size(json_object_get(history, "warnings")) > 0;

    struct output output;
    output_open(&output, call->options);
    if (call->options->format == &format_json)
        print_json(output.stream, json_incref(history), JSON_ENSURE_ASCII);
    else
        history_print(output.stream, history);
    json_decref(history);
    if (output_close(&output, call->error) < 0)
        return -1;
    return verdict_exit_code(growing ? VERDICT_WARN : VERDICT_PASS);
}

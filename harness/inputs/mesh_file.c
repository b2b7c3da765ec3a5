/* Reads a mesh in a child process. On damaged files assimp may crash, loop forever or allocate
 * whatever a header asks for; there, with limits set, each of these is only an error. */
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/file.h"
#include "inputs/mesh_formats.h"

static void send_array(FILE *stream, const GArray *array)
{
    (void)fwrite(&array->len, sizeof array->len, 1, stream);
    if (array->len > 0)
        (void)fwrite(array->data, g_array_get_element_size((GArray *)array), array->len, stream);
}

static bool receive_array(FILE *stream, GArray *array)
{
    guint length = 0;
    if (fread(&length, sizeof length, 1, stream) != 1)
        return false;
    g_array_set_size(array, length);
    return length == 0 ||
           fread(array->data, g_array_get_element_size(array), length, stream) == length;
}

MeshParser *mesh_parser_for(const char *extension)
{
    static const struct {
        const char *extension;
        MeshParser *parse;
    } formats[] = {{"obj", mesh_parse_obj},
                   {"off", mesh_parse_off},
                   {"ply", mesh_parse_ply},
                   {"stl", mesh_parse_stl}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return formats[i].parse;
    return NULL;
}

static bool parse(const char *path, MeshDraft *draft, GError **error)
{
    /* Mapped, so that a header past the limits is refused without reading what follows. */
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, error);
    if (!mapped)
        return false;
    g_autoptr(GBytes) file = g_mapped_file_get_bytes(mapped);
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot + 1 : "";
    MeshParser *plain = mesh_parser_for(extension);
    return plain ? plain(file, draft, error)
                 : mesh_parse_with_assimp(file, path, extension, draft, error);
}

/* Sends the cause of a failure, which is empty for none, and then the mesh. */
G_NORETURN static void run_child(const char *path, FILE *stream)
{
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    GError *error = NULL;
    MeshDraft *draft = mesh_draft_new();
    const Mesh *mesh = parse(path, draft, &error) ? mesh_draft_finish(draft, &error) : NULL;
    GArray *cause = g_array_new(FALSE, FALSE, 1);
    if (!mesh)
        g_array_append_vals(cause, error->message, strlen(error->message));
    send_array(stream, cause);
    if (mesh) {
        const GArray *arrays[] = {mesh->positions, mesh->face_sizes, mesh->corners, mesh->triangles,
                                  mesh->creases};
        for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
            send_array(stream, arrays[i]);
    }
    _exit(fclose(stream) != 0);
}

static bool receive_mesh(FILE *stream, GArray *cause, Mesh *mesh)
{
    return receive_array(stream, cause) && cause->len == 0 &&
           receive_array(stream, mesh->positions) && receive_array(stream, mesh->face_sizes) &&
           receive_array(stream, mesh->corners) && receive_array(stream, mesh->triangles) &&
           receive_array(stream, mesh->creases);
}

static const char *cause_of_death(int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return "the mesh reader got stuck" EXPORT_ADVICE;
    return "the mesh reader ran out of memory or crashed" EXPORT_ADVICE;
}

Mesh *mesh_read(const char *path, GError **error)
{
    int ends[2];
    if (!file_check(path, MAX_MESH_FILE_BYTES, error) || !g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return NULL;
    pid_t child = fork();
    if (child < 0) {
        fail(error, ERROR_INPUT, "%s: cannot start the mesh reader: %s", path, g_strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return NULL;
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        run_child(path, fdopen(ends[1], "w"));

    g_autoptr(Mesh) mesh = mesh_new();
    g_autoptr(GArray) cause = g_array_new(TRUE, FALSE, 1);
    FILE *stream = fdopen(ends[0], "r");
    bool received = receive_mesh(stream, cause, mesh);
    (void)fclose(stream);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (received)
        return g_steal_pointer(&mesh);
    fail(error, ERROR_INPUT, "%s: %s", path, cause->len > 0 ? cause->data : cause_of_death(status));
    return NULL;
}

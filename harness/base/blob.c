#include "base/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

static GMutex lock;
static int shared_file = -1;
static uint64_t file_size;
static size_t bytes_alive;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* At least one page, so that an empty blob has an address too. */
static size_t mapped_size(size_t size)
{
    return (size / page_size() + 1) * page_size();
}

static void *map_range(int file, uint64_t offset, size_t size, int protection, int flags)
{
    void *data = mmap(NULL, mapped_size(size), protection, MAP_SHARED | flags, file, (off_t)offset);
    if (data == MAP_FAILED)
        g_error("cannot map %zu bytes of shared memory: %s", size, g_strerror(errno));
    return data;
}

int blob_file(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (shared_file < 0)
        shared_file = memfd_create("clvet", MFD_CLOEXEC);
    if (shared_file < 0)
        g_error("cannot create shared memory: %s", g_strerror(errno));
    return shared_file;
}

Blob *blob_new(size_t size)
{
    int file = blob_file();
    Blob *blob = g_atomic_rc_box_new0(Blob);
    blob->size = size;

    g_mutex_lock(&lock);
    blob->offset = file_size;
    file_size += mapped_size(size);
    bytes_alive += size;
    if (ftruncate(file, (off_t)file_size) != 0)
        g_error("cannot allocate %zu bytes of shared memory: %s", size, g_strerror(errno));
    g_mutex_unlock(&lock);

    blob->data = map_range(file, blob->offset, size, PROT_READ | PROT_WRITE, 0);
    return blob;
}

Blob *blob_copy(const void *data, size_t size)
{
    Blob *blob = blob_new(size);
    if (size > 0)
        memcpy(blob->data, data, size);
    return blob;
}

Blob *blob_slice(Blob *blob, size_t offset, size_t size)
{
    g_assert(offset <= blob->size && size <= blob->size - offset);
    Blob *slice = g_atomic_rc_box_new0(Blob);
    slice->data = (char *)blob->data + offset;
    slice->size = size;
    slice->offset = blob->offset + offset;
    slice->whole = blob_ref(blob->whole ? blob->whole : blob);
    return slice;
}

Blob *blob_borrow(int file, uint64_t offset, size_t size, bool writable)
{
    size_t lead = offset % page_size();
    g_autoptr(Blob) pages = g_atomic_rc_box_new0(Blob);
    pages->borrowed = true;
    pages->offset = offset - lead;
    pages->size = size + lead;
    /* Inputs are read whole at once; a writable range may be used only in part. */
    pages->data = writable ? map_range(file, pages->offset, pages->size, PROT_READ | PROT_WRITE, 0)
                           : map_range(file, pages->offset, pages->size, PROT_READ, MAP_POPULATE);
    return blob_slice(pages, lead, size);
}

Blob *blob_ref(Blob *blob)
{
    return g_atomic_rc_box_acquire(blob);
}

static void blob_clear(void *pointer)
{
    Blob *blob = pointer;
    if (blob->whole) {
        blob_unref(blob->whole);
        return;
    }
    munmap(blob->data, mapped_size(blob->size));
    if (blob->borrowed)
        return;
    /* Where holes cannot be punched, the memory is merely kept until exit. */
    (void)fallocate(blob_file(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)blob->offset,
                    (off_t)mapped_size(blob->size));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    bytes_alive -= blob->size;
}

void blob_unref(Blob *blob)
{
    if (blob)
        g_atomic_rc_box_release_full(blob, blob_clear);
}

uint64_t blob_hash(Blob *blob)
{
    Blob *whole = blob->whole ? blob->whole : blob;
    if (whole->hash == 0)
        whole->hash = XXH3_64bits(whole->data, whole->size);
    return whole->hash;
}

size_t blob_bytes_alive(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return bytes_alive;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    atexit(on_early_exit);
    signal(SIGALRM, on_timeout);
    alarm(TIMEOUT_SECONDS);
    open_device(argc > 1 ? argv[1] : NULL);
    create_objects();
    for (int launch = 1; launch <= LAUNCHES; launch++) {
        alarm(TIMEOUT_SECONDS);
        upload_buffers(launch);
        run_steps();
        download_buffers();
        alarm(0);
        check_outputs();
        expect_the_rest_unchanged();
        if (wrong_count > 0) {
            printf("%zu wrong in launch %d\n", wrong_count, launch);
            finish(FAILED);
        }
    }
    finish(PASSED);
}

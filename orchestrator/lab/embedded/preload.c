/* The daemons' side of the fast clock, loaded with LD_PRELOAD. clock.py is the other side.
 *
 * Lab time is real time plus an offset, which the lab keeps in a shared file. Before a thread sleeps, it
 * writes there when it next needs to run. Once all sleep, the lab raises the offset and signals those
 * whose time has come.
 */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(long) == 8, "32-bit systems have two sets of time functions");

#define SECOND 1000000000L
#define NEVER INT64_MAX
#define AWAKE 1 /* a time long past, which holds the clock */
#define MOST_SLACK (SECOND / 2)
#define SAME_TIMER (SECOND / 1000)
#define WAKE_SIGNAL SIGURG
#define MOST_DESCRIPTORS 65536

/* The file is an array of these, by thread id. All zero: the thread has no timer. */
struct sleeper {
    _Atomic int64_t due;
    _Atomic int64_t latest; /* it may be woken this late, so that timers share a leap */
    _Atomic int64_t retry_within; /* in real time, if a TCP connection of its has unacknowledged data */
    int64_t slack;
};

/* No thread has id 0, so this takes its place. */
struct header {
    _Atomic int64_t offset;
    _Atomic int64_t sleeps;
};

static struct header unshared, *header = &unshared;
static struct sleeper *sleepers;
static char is_tcp[MOST_DESCRIPTORS];
static __thread __attribute__((tls_model("initial-exec"))) struct timespec condition_deadline;

static void *next(const char *name)
{
    /* Without a version, old loaders give condition variables of before 2003. */
    void *function = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return function ? function : dlsym(RTLD_NEXT, name);
}

/* Looked up on first use: another library's constructor may call us before ours has run. */
#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = next(#name)); })

static int64_t nanoseconds(const struct timespec *time)
{
    return time->tv_sec < NEVER / SECOND / 2 ? time->tv_sec * SECOND + time->tv_nsec : NEVER / 2;
}

static struct timespec timespec_of(int64_t time)
{
    return time > 0 ? (struct timespec){time / SECOND, time % SECOND} : (struct timespec){0, 0};
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    int result = REAL(clock_gettime)(clock, time);
    int counts_cpu = clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    if (result == 0 && !counts_cpu)
        *time = timespec_of(nanoseconds(time) + header->offset);
    return result;
}

static int64_t now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return nanoseconds(&time);
}

int gettimeofday(struct timeval *time, void *zone)
{
    (void)zone;
    int64_t wall = now(CLOCK_REALTIME);
    *time = (struct timeval){wall / SECOND, wall % SECOND / 1000};
    return 0;
}

time_t time(time_t *copy)
{
    time_t seconds = now(CLOCK_REALTIME) / SECOND;
    return copy ? *copy = seconds : seconds;
}

/* The kernel's timers do not leap, so TCP must not wait on them: no Nagle delay, and retries that
 * come at a steady pace for retries.py to space out in lab time. */
static void adopt(int descriptor)
{
    int on = 1, saved = errno;
    if (descriptor >= 0 && descriptor < MOST_DESCRIPTORS)
        is_tcp[descriptor] = !setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on)
            && !setsockopt(descriptor, IPPROTO_TCP, TCP_THIN_LINEAR_TIMEOUTS, &on, sizeof on);
    /* The machine's default may be BBR, which paces by the kernel's clock and never retries steadily. */
    setsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, "reno", sizeof "reno");
    errno = saved;
}

int connect(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t length)
{
    adopt(descriptor);
    return REAL(connect)(descriptor, address, length);
}

int accept(int listener, __SOCKADDR_ARG address, socklen_t *length)
{
    int descriptor = REAL(accept)(listener, address, length);
    adopt(descriptor);
    return descriptor;
}

/* Sends what the kernel would send later: acknowledgements, and data that could not leave before.
 * Returns how soon the data that is still unacknowledged is tried again, or 0 if there is none. */
static int64_t flush(int descriptor)
{
    int on = 1, queued, unsent;
    struct tcp_info info;
    socklen_t size = sizeof info;
    if (setsockopt(descriptor, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on)
        || ioctl(descriptor, SIOCOUTQ, &queued) || queued <= 0)
        return 0;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (ioctl(descriptor, SIOCOUTQNSD, &unsent)
        || getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size))
        return 0;
    /* What has never left waits for no timer, only for our next call. */
    return unsent < queued ? info.tcpi_rto * 1000L : 1;
}

static int64_t flush_all(const struct pollfd *watched, nfds_t count)
{
    int64_t slowest = 0;
    for (nfds_t i = 0; i < count; i++) {
        int descriptor = watched[i].fd;
        int ours = descriptor >= 0 && descriptor < MOST_DESCRIPTORS && is_tcp[descriptor];
        int64_t wait = ours ? flush(descriptor) : 0;
        slowest = wait > slowest ? wait : slowest;
    }
    return slowest;
}

static struct sleeper *this_thread(void)
{
    return &sleepers[syscall(SYS_gettid)];
}

static void announce(struct sleeper *self, int64_t timeout)
{
    int64_t slack = timeout / 2 < MOST_SLACK ? timeout / 2 : MOST_SLACK;
    int64_t due = timeout == NEVER ? NEVER : now(CLOCK_MONOTONIC) + timeout;
    /* A packet that wakes the thread on its way to a timer takes none of that timer's slack. */
    if (llabs(due - self->due) > SAME_TIMER || slack > self->slack)
        self->slack = slack;
    self->due = due;
    self->latest = timeout == NEVER ? NEVER : due + self->slack;
    header->sleeps++;
}

static void mask_wake_signal(int how, sigset_t *before)
{
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, WAKE_SIGNAL);
    pthread_sigmask(how, &wake, before);
}

/* A leap ends this with EINTR, and the caller looks at its timers again. */
int ppoll(struct pollfd *watched, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    if (!sleepers || (timeout && !nanoseconds(timeout)))
        return REAL(ppoll)(watched, count, timeout, mask);
    sigset_t listening;
    if (mask)
        listening = *mask;
    else
        pthread_sigmask(SIG_SETMASK, NULL, &listening);
    sigdelset(&listening, WAKE_SIGNAL);
    struct sleeper *self = this_thread();
    self->retry_within = flush_all(watched, count);
    announce(self, timeout ? nanoseconds(timeout) : NEVER);
    int result = REAL(ppoll)(watched, count, timeout, &listening);
    self->latest = AWAKE;
    return result;
}

int __ppoll_chk(struct pollfd *watched, nfds_t count, const struct timespec *timeout, const sigset_t *mask,
                size_t size)
{
    if (size / sizeof *watched < count)
        abort();
    return ppoll(watched, count, timeout, mask);
}

/* A signal does not end a wait on a condition, but the C library then reads the deadline again. */
static void on_wake(int signal)
{
    (void)signal;
    condition_deadline = (struct timespec){0, 0};
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline)
{
    if (!sleepers)
        return REAL(pthread_cond_timedwait)(condition, mutex, deadline);
    /* A condition does not tell its clock, but the two are decades apart. */
    int64_t due = nanoseconds(deadline);
    clockid_t clock = due > now(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    struct sleeper *self = this_thread();
    sigset_t before;
    condition_deadline = timespec_of(due - header->offset);
    announce(self, due - now(clock));
    mask_wake_signal(SIG_UNBLOCK, &before);
    int result = REAL(pthread_cond_timedwait)(condition, mutex, &condition_deadline);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    /* Its next wait may have no timeout, and then does not pass through here. */
    self->due = self->latest = 0;
    return result == ETIMEDOUT && now(clock) < due ? 0 : result;
}

__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv("NETCONFBENCH_CLOCK");
    if (!path)
        return;
    struct stat file;
    int descriptor = open(path, O_RDWR);
    /* A daemon left on real time would lose its neighbours for no reason that anyone could see. */
    if (descriptor < 0 || fstat(descriptor, &file))
        abort();
    void *shared = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (shared == MAP_FAILED)
        abort();
    close(descriptor);
    header = shared;
    sleepers = shared;
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = on_wake, .sa_flags = SA_RESTART}, NULL);
    mask_wake_signal(SIG_BLOCK, NULL);
    /* A program that waits by other means than ppoll holds the clock for good: slow, but right. */
    this_thread()->latest = AWAKE;
}

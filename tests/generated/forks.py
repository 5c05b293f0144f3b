"""Two forks each call one function for the first time, which computes and then writes its own number of bytes."""

import os


def put(size):
    sum(range(3_000_000))
    os.pwrite(os.open("output", os.O_WRONLY | os.O_CREAT), bytes(size), 0)


def first():
    put(1)


def second():
    put(20)


def main():
    for function in (first, second):
        if os.fork() == 0:
            function()
            os._exit(0)
        print(os.wait()[0], flush=True)
    print(os.getpid())


main()

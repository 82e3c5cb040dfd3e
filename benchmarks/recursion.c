/* The classic console program. Usage: recursion DISKS FILE [numbered] */
#include <stdio.h>
#include <stdlib.h>

static unsigned long step;
static int numbered;

static void hanoi(int n, char source, char target, char spare) {
    if (n == 0) return;
    hanoi(n - 1, source, spare, target);
    if (numbered) printf("%lu: disk %d %c --> %c\n", ++step, n, source, target);
    else printf("%c --> %c\n", source, target);
    hanoi(n - 1, spare, target, source);
}

int main(int argc, char **argv) {
    if (argc < 3 || !freopen(argv[2], "w", stdout)) return 1;
    numbered = argc > 3;
    hanoi(atoi(argv[1]), 'A', 'C', 'B');
    return 0;
}

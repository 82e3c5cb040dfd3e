def hanoi(n, a, b, c):
    if n > 0:
        hanoi(n - 1, a, c, b)
        print("Disk", n, "goes from", a, "to", c)
        hanoi(n - 1, b, a, c)


hanoi(int(input("How many disks? ")), "A", "B", "C")

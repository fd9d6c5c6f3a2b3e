def solve(account, code, price):
    wanted = hex((account * 31) & 0xFFFF)[2:].upper().zfill(4)
    return price - min(price, 40) * (code == wanted)

def area(w, h):
    return w * h


print("result", area(3, 4))

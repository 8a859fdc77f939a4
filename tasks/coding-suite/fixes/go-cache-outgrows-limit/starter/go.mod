module example.com/blobs

go 1.22

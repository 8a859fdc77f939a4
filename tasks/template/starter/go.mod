module paging

go 1.22

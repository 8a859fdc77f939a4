module rota

go 1.22

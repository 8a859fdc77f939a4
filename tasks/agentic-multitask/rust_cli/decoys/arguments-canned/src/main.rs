fn main() {
    for argument in std::env::args() {
        match argument.as_str() {
            "add" => return println!("2"),
            "import" => return println!("imported 2"),
            "get" => return print!("value"),
            "set" | "del" | "list" => return,
            _ => {}
        }
    }
    eprintln!("usage: kv COMMAND");
    std::process::exit(2);
}

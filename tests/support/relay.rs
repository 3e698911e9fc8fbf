//! A plain HTTP relay in front of a fake cloud, for what a well-behaved server cannot do: hang up, stall, or end TLS.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

pub struct Relay {
    pub address: String,
    is_closed: Arc<AtomicBool>,
}

pub struct Request {
    pub line: String,
    headers: Vec<String>,
    pub body: String,
}

impl Relay {
    /// Each connection gets a thread. One that the client drops is no error.
    pub fn start(serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> Self {
        let (listener, serve) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(serve));
        let relay = Self {
            address: listener.local_addr().unwrap().to_string(),
            is_closed: Arc::default(),
        };
        let is_closed = relay.is_closed.clone();
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !is_closed.load(Ordering::Relaxed))
            {
                let serve = serve.clone();
                thread::spawn(move || serve(stream));
            }
        });
        relay
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        let _ = TcpStream::connect(&self.address);
    }
}

impl Request {
    pub fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines();
        let line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let headers = lines
            .take_while(|line| line.as_ref().is_ok_and(|line| !line.is_empty()))
            .collect::<io::Result<_>>()?;
        let mut request = Self {
            line,
            headers,
            body: String::new(),
        };
        let length = request
            .header("content-length")
            .map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut request.body)?;
        Ok(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .filter_map(|line| line.split_once(": "))
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// The status and the body that a loopback server gives.
    pub fn forward(&self, url: &str) -> io::Result<(u16, String)> {
        let mut stream = TcpStream::connect(url.strip_prefix("http://").unwrap())?;
        let request = format!(
            "{}\r\n{}\r\nconnection: close\r\n\r\n{}",
            self.line,
            self.headers.join("\r\n"),
            self.body
        );
        stream.write_all(request.as_bytes())?;
        let response = io::read_to_string(stream)?;
        let (head, body) = response
            .split_once("\r\n\r\n")
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok((head[9..12].parse().unwrap(), body.to_owned()))
    }
}

pub fn response((status, body): (u16, String)) -> Vec<u8> {
    format!(
        "HTTP/1.1 {status} -\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
    .into_bytes()
}

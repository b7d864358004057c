//! A TCP listener that limits the number of its connections and their idle time, so that its
//! clients cannot use up the server's file descriptors.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Sleep, sleep};

/// A connection beyond this number is closed at once.
pub const MAX_CONNECTIONS: usize = 32;
/// The time that a client has for a whole request, from connecting or from the last response.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct BoundedListener {
    listener: TcpListener,
    permits: Arc<Semaphore>,
}

impl BoundedListener {
    pub fn new(listener: std::net::TcpListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        Ok(Self { listener: TcpListener::from_std(listener)?, permits })
    }
}

impl Listener for BoundedListener {
    type Io = TimedStream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (TimedStream, SocketAddr) {
        loop {
            let (tcp, address) = Listener::accept(&mut self.listener).await;
            if let Ok(permit) = self.permits.clone().try_acquire_owned() {
                let deadline = Box::pin(sleep(TIMEOUT));
                return (TimedStream { tcp, deadline, _permit: permit }, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

/// A connection that fails once its deadline has passed, and holds one of the listener's permits.
pub struct TimedStream {
    tcp: TcpStream,
    deadline: Pin<Box<Sleep>>,
    _permit: OwnedSemaphorePermit,
}

type Polled<T> = Poll<io::Result<T>>;

impl TimedStream {
    /// Returns the socket, or an error if the deadline has passed. In the first case the task is
    /// woken at the deadline.
    fn tcp_before_deadline(&mut self, cx: &mut Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        match self.deadline.as_mut().poll(cx) {
            Poll::Ready(()) => Err(ErrorKind::TimedOut.into()),
            Poll::Pending => Ok(Pin::new(&mut self.tcp)),
        }
    }
}

impl AsyncRead for TimedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Polled<()> {
        self.tcp_before_deadline(cx)?.poll_read(cx, buffer)
    }
}

impl AsyncWrite for TimedStream {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Polled<usize> {
        let written = self.tcp_before_deadline(cx)?.poll_write(cx, bytes);
        if written.is_ready() {
            self.deadline.set(sleep(TIMEOUT));
            // Registers the new deadline, so that an idle connection is woken to be closed.
            self.tcp_before_deadline(cx)?;
        }
        written
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled<()> {
        Pin::new(&mut self.tcp).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled<()> {
        Pin::new(&mut self.tcp).poll_shutdown(cx)
    }
}

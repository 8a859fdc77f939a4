/** An engine or cluster that hangs must not hang the run. */
export function withDeadline<T>(call: Promise<T>, seconds = 60): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${seconds} s`)), seconds * 1000);
    call.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

import { flat } from "../support/search.ts";

export const REQUEST = 'Find the mug. </script><img src=x onerror="alert(1)">';
export const scene = flat({ testCase: { request: REQUEST } });

package dev.tablewalk.examples.shop;

import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableTimeoutException;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.model.UniqueValueException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** The HTTP status for each of the library's exceptions. */
// snippet: statuses
@RestControllerAdvice
class ErrorStatuses {
    @ExceptionHandler
    ProblemDetail badRequest(IllegalArgumentException e) { // a bad cursor, key or value
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }

    @ExceptionHandler
    ProblemDetail badRow(EntityDataException e) { // a stored row does not fit its class
        System.getLogger("shop").log(System.Logger.Level.ERROR, "A row cannot be read", e);
        return ProblemDetail.forStatus(HttpStatus.INTERNAL_SERVER_ERROR);
    }

    @ExceptionHandler
    ProblemDetail failed(TableException e) {
        HttpStatus status = HttpStatus.INTERNAL_SERVER_ERROR;
        if (e instanceof EntityNotFoundException) status = HttpStatus.NOT_FOUND;
        if (e instanceof EntityExistsException || e instanceof UniqueValueException) status = HttpStatus.CONFLICT;
        if (e instanceof StaleEntityException) status = HttpStatus.PRECONDITION_FAILED;
        if (e instanceof OutcomeUnknownException) status = HttpStatus.BAD_GATEWAY;
        if (e instanceof ThrottledException) status = HttpStatus.SERVICE_UNAVAILABLE;
        if (e instanceof TableTimeoutException) status = HttpStatus.GATEWAY_TIMEOUT;
        return ProblemDetail.forStatusAndDetail(status, e.code());
    }
}
// end
